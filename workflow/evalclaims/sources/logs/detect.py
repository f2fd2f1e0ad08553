"""Tell which files are a harness's logs, and read them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from evalclaims.errors import InputError
from evalclaims.sources.files import head, unicode_encoding
from evalclaims.sources.logs import helm, inspect_ai, lighteval, lm_eval
from evalclaims.sources.logs.pipelines import merge_runs
from evalclaims.sources.logs.runs import Run, UnusableLog
from evalclaims.sources.notes import Notes

_TOKEN = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)(?:"(\s*:)?|\\?$)|[{}]')
_LM_EVAL_KEYS = {"versions", "configs", "group_subtasks", "n-shot"}


def read_logs(files: list[Path], notes: Notes) -> tuple[list[pd.DataFrame], list[Path]]:
    """The rows of all logs among the files, and the files that are no log."""
    kinds = _by_kind(files)
    runs: list[Run] = []
    unusable: list[UnusableLog] = []
    for read in _readers(kinds):
        try:
            runs += read(notes)
        except UnusableLog as error:
            unusable.append(error)
    if unusable and not runs:
        first, more = unusable[0], len(unusable) - 1
        others = f" (the other logs, {more} in all, are unusable too)" if more else ""
        raise InputError(first.cause + others, first.remedy, first.file, first.place)
    for log in unusable:
        notes.warn(f"Left out {log.file}: {log.cause}.")
    return [merge_runs(runs, notes)] if runs else [], kinds[None]


def companions(files: list[Path]) -> list[Path]:
    """Files that are not listed, but that reading the listed ones may open."""
    kinds = _by_kind(files)
    found = [file for path in kinds["helm"] for file in helm.run_files(path.parent)]
    for results, samples in _lm_eval_logs(kinds):
        found += [*([results] if results else []), *samples]
    for results, details in lighteval.pair(kinds["lighteval"], kinds["lighteval details"]):
        found += [*([results] if results else []), *details]
    listed = {file.resolve() for file in files}
    return sorted({file for file in found if file.resolve() not in listed})


def _readers(kinds: dict[str | None, list[Path]]) -> Iterator[Callable[[Notes], list[Run]]]:
    named = set(kinds["lm-eval"])
    for results, samples in _lm_eval_logs(kinds):
        yield partial(lm_eval.read, results, samples, results in named)
    for path in kinds["inspect"]:
        yield partial(inspect_ai.read, path)
    for folder in dict.fromkeys(path.parent for path in kinds["helm"]):
        yield partial(helm.read, folder)
    named = set(kinds["lighteval"])
    for results, details in lighteval.pair(kinds["lighteval"], kinds["lighteval details"]):
        yield partial(lighteval.read, results, details, results in named)


def _lm_eval_logs(kinds: dict[str | None, list[Path]]) -> Iterator[tuple[Path | None, list[Path]]]:
    """Results files with their samples files, which are looked for in the same folder."""
    listed = [*kinds["lm-eval"], *kinds["lm-eval samples"]]
    named = set(listed)
    for folder in dict.fromkeys(path.parent for path in listed):
        beside = (path for path in folder.glob("*.json*") if path not in named and path.is_file())
        nearby = _by_kind(sorted(beside), strict=False)
        results, samples = (
            [*(path for path in kinds[kind] if path.parent == folder), *nearby[kind]]
            for kind in ("lm-eval", "lm-eval samples")
        )
        for owner, own in lm_eval.pair(results, samples):
            wanted = own if owner in named else [path for path in own if path in named]
            if owner in named or wanted:
                yield owner, wanted


def _by_kind(files: list[Path], *, strict: bool = True) -> dict[str | None, list[Path]]:
    kinds = defaultdict(list)
    for path in files:
        try:
            kinds[_kind(path)].append(path)
        except InputError:
            # A damaged file that the user did not ask for is no reason to stop.
            if strict:
                raise
    return kinds


def _kind(path: Path) -> str | None:
    start = head(path)
    if start.startswith(b"PK"):
        return "inspect" if inspect_ai.is_archive(path, start) else None
    if start.startswith(b"PAR1"):
        return "lighteval details" if lighteval.is_details(path) else None
    text = start.decode(unicode_encoding(start), errors="replace").lstrip()
    if helm.is_run_file(path, text):
        return "helm"
    return _json_kind(path, text) if re.match(r"\[?\s*\{", text) else None


def _json_kind(path: Path, text: str) -> str | None:
    keys, rest = _first_object(text)
    if "doc_id" in keys and "model" not in keys:
        long_prompt = "doc" in keys and rest is None
        if keys & {"resps", "filtered_resps"} or long_prompt or path.name.startswith("samples_"):
            return "lm-eval samples"
    if rest or text.startswith("["):
        return None
    if "eval" in keys and keys & {"version", "status", "plan"}:
        return "inspect"
    if "config_general" in keys or ("results" in keys and re.search(r'\|\d+"\s*:\s*\{', text)):
        return "lighteval"
    scores = "results" in keys and re.search(r'"results"\s*:\s*\{', text)
    marked = keys & _LM_EVAL_KEYS or re.search(r'(?:_stderr|_stderr,[^"]+|,none)"\s*:', text)
    configured = "config" in keys and '"model_args"' in text
    if (scores and (marked or configured)) or (configured and "configs" in keys):
        return "lm-eval"
    return None


def _first_object(text: str) -> tuple[set[str], str | None]:
    """The keys of the first JSON object, and what follows it: None if it runs past the text."""
    keys, depth = set(), 0
    for token in _TOKEN.finditer(text):
        if token[2] and depth == 1:
            keys.add(token[1])
        elif token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
            if depth == 0:
                return keys, text[token.end() :].strip()
    return keys, None
