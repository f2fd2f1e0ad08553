"""Read files or a DataFrame into the results table."""

import hashlib
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evalclaims.config.strict import validated
from evalclaims.data import table
from evalclaims.data.codes import constant, distinct, encode, stack
from evalclaims.data.schema import FACTOR_PREFIX, NUMBERS, SCORES, TEXT
from evalclaims.data.store import stored_attrs
from evalclaims.errors import InputError, InputWarning, NotResultsError, listing
from evalclaims.sources import human_scores
from evalclaims.sources.annotations import Annotations, is_raw
from evalclaims.sources.answers import scored
from evalclaims.sources.checks import check_results
from evalclaims.sources.classes import one_spelling
from evalclaims.sources.direction import MEASURE, all_negated, orient
from evalclaims.sources.flaw_names import flaw_kinds
from evalclaims.sources.logs.detect import companions, read_logs
from evalclaims.sources.logs.pipelines import run_settings, without_idle_filters
from evalclaims.sources.metrics import choose_level, choose_metric
from evalclaims.sources.notes import Notes, keep_earlier_notes
from evalclaims.sources.options import ReadOptions, Source
from evalclaims.sources.paths import Paths, expand_paths, provenance, source_paths
from evalclaims.sources.scales import DIVISOR, MIXED, check_one_scale, rescale, without_failures
from evalclaims.sources.selection import grouped, selected
from evalclaims.sources.statistic import STATISTIC, statistics_of, with_statistic
from evalclaims.sources.tables import cells
from evalclaims.sources.tables.rows import filtered, read_rows

# In a folder, files with other endings (a licence, a script, a picture) are passed over.
TABLE_SUFFIXES = tuple(".csv .tsv .parquet .pq .jsonl .ndjson .json .xlsx .xls .ods".split())


def read(
    path: Paths | pd.DataFrame,
    *,
    annotations: Paths | pd.DataFrame | None = None,
    keep_questions: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Read tables, harness logs or a DataFrame into the results table, and check it.

    Parameters
    ----------
    path : path, list of paths or DataFrame
        A path is a file, a folder or a glob. A DataFrame is left unchanged.
    annotations : path, list of paths or DataFrame, optional
        Tables from which `human_score` and `flaw` are joined.
    keep_questions : bool
        A long `question` becomes a hash. This keeps its words too, in the column `asked`.
    **options
        `columns`, `constants`, `keep`, `where`, `exclude`, `tasks`, `models`, `metric`, `scale`,
        `lower_is_better`, `missing`, `threshold`, `no_flaw`, `aliases`, `groups`, `level`, `sheet`,
        `table`, `records`, `spread`, `decimal` and `encoding`, as in docs/inputs.md.

    Returns
    -------
    DataFrame
        A row for each score: `model`, `score`, and the other known columns that the source has,
        such as `task` and `item`. In its `attrs`:

        - "notes" say how the input was read.
        - "warnings" say what could mislead. Each is also raised as a warning.
        - "lower_is_better" is true if the scores have been negated, so that higher is better.
        - "statistic" is set if the source's metric is not the mean of `score`, as "f1" is not.

    Raises
    ------
    InputError
        If the input is wrong or could be read in two ways. It names the place and a remedy.

    Examples
    --------
    >>> import evalclaims
    >>> import pandas as pd
    >>> results = evalclaims.read("examples/results.csv", tasks=["algebra"])
    >>> results[["model", "task", "item", "score"]].head(2)
           model     task item  score
    0  atlas-70b  algebra  001    1.0
    1  atlas-70b  algebra  002    1.0

    A wide table, with a column for each task:

    >>> wide = pd.DataFrame({"model": ["oak", "elm"], "law": [62.5, 58.0], "math": [41.0, 44.5]})
    >>> evalclaims.read(wide, scale="percent")
      model  task  score
    0   oak   law  0.625
    1   elm   law  0.580
    2   oak  math  0.410
    3   elm  math  0.445
    """
    if isinstance(path, pd.DataFrame):
        stated = validated(ReadOptions, options, "read")
        results = read_frame(
            path, stated, keep_questions, [Annotations.read(annotations, [stated])]
        )
    else:
        source = validated(Source, {**options, "path": source_paths(path)}, "read")
        sheets = [Annotations.read(annotations, [source])]
        results = read_sources([source], annotations=sheets, keep_questions=keep_questions)
    for text in results.attrs["warnings"]:
        warnings.warn(text, InputWarning, stacklevel=2)
    return results.assign(**{n: _text(results[n]) for n in results.select_dtypes("category")})


def _text(column: pd.Series) -> pd.Series:
    """As astype("str"), but it converts each category once, and not each row."""
    names = column.cat.categories.astype("str").array
    return pd.Series(names.take(column.cat.codes.to_numpy(), allow_fill=True), column.index)


def read_sources(
    sources: Sequence[Source],
    *,
    annotations: Sequence[Annotations] = (),
    keep_questions: bool = False,
    check: bool = True,
) -> pd.DataFrame:
    """One results table from several sources.

    To save memory, text is categorical, and a long question is a hash.
    `keep_questions` adds its words as the column `asked`.
    A caller that keeps only part of the table can turn `check` off, and check that part.
    """
    notes = Notes(questions={} if keep_questions else None)
    files = [_result_files(source, annotations) for source in sources]
    parts = [_read_source(source, own, notes) for source, own in zip(sources, files, strict=True)]
    opened = [
        file
        for source, own in zip(sources, files, strict=True)
        for file in (*own, *companions(own, source))
    ]
    return _results(stack(parts), sources, opened, notes, annotations, check)


def _result_files(source: Source, annotations: Sequence[Annotations]) -> list[Path]:
    """A sheet of annotations may lie in the folder of the results."""
    sheets = {file.resolve() for one in annotations for file in one.files}
    named = {Path(path).expanduser() for path in source.path}
    return [f for f in expand_paths(source.path) if f in named or f.resolve() not in sheets]


def read_frame(
    frame: pd.DataFrame,
    options: ReadOptions,
    keep_questions: bool = False,
    annotations: Sequence[Annotations] = (),
) -> pd.DataFrame:
    """The results table of a DataFrame, with the checks that a file gets."""
    settled = frame.attrs.get("settled", {})
    options = options.model_copy(
        update={name: value for name, value in settled.items() if not getattr(options, name)}
    )
    notes = Notes(questions={} if keep_questions else None)
    rows = scored(_tidy(read_rows(frame, options, notes), options, notes), options.threshold, notes)
    rows = _as_read_before(rows, frame.attrs)
    results = _results(_with_options(rows, options, notes), [options], [], notes, annotations)
    keep_earlier_notes(frame, results)
    return results


def _as_read_before(rows: pd.DataFrame, attrs: Mapping[str, Any]) -> pd.DataFrame:
    """A table that is read again keeps its direction and its statistic."""
    if attrs.get("lower_is_better"):
        rows["@negated"] = True
    return with_statistic(rows, attrs.get("statistic") if "label" in rows else None)


def _settled(sources: Sequence[ReadOptions], negated: bool) -> dict[str, Any]:
    """The options under which a second reading doubts nothing that the user has stated."""
    as_it_is = {"scale": "raw", "tasks": ["*"], "models": ["*"]}
    settled: dict[str, Any] = {
        name: value
        for name, value in as_it_is.items()
        if all(getattr(source, name) for source in sources)
    }
    if not negated and any(source.lower_is_better is not None for source in sources):
        settled["lower_is_better"] = False
    return settled


def _results(
    rows: pd.DataFrame,
    sources: Sequence[ReadOptions],
    opened: list[Path],
    notes: Notes,
    annotations: Sequence[Annotations],
    check: bool = True,
) -> pd.DataFrame:
    """Check the rows of all sources together, and keep the columns of the results table."""
    rows = one_spelling(choose_level(rows, None, notes), notes)
    _check_rows(rows)
    if any(source.scale is None for source in sources):
        check_one_scale(rows, notes)
    if table.present(rows, ["human_score"]):
        human_scores.require_items(rows, rows["@file"].iloc[0])
        if not is_raw(sources):
            human_scores.check_scale(rows)
    for one in annotations:
        rows, opened = one.joined(rows, notes), [*opened, *one.files]
    factors = sorted(name for name in rows if name.startswith(FACTOR_PREFIX))
    extra = [name for source in sources for name in source.extra_columns]
    order = dict.fromkeys([*TEXT[:7], *SCORES, *TEXT[7:], *NUMBERS, *factors, *extra])
    kept = {"model", "score", *table.present(rows, list(order))}
    if "prediction" in rows:  # even if empty: then every answer is unparsed
        kept.add("prediction")
    results = rows[[name for name in order if name in kept]].reset_index(drop=True)
    if notes.questions and "question" in results:
        results["asked"] = results["question"].astype("str").map(notes.questions).astype("str")
    if check:
        check_results(results, notes)
    negated = all_negated(rows, notes)
    results.attrs = {
        "notes": [_without_folders(text, opened) for text in notes.notes],
        "warnings": [_without_folders(text, opened) for text in notes.warnings],
        "counts": table.counts(results),
        "inputs": [provenance(file) for file in opened],
        "lower_is_better": negated,
    }
    if not negated and "@negated" in rows and "task" in results:
        results.attrs["negated_tasks"] = distinct(rows["task"][rows["@negated"].eq(True)])
    if (statistic := statistics_of(rows)[0]) != "mean":
        results.attrs["statistic"] = statistic
    if notes.unchosen_models:
        results.attrs["unchosen_models"] = len(notes.unchosen_models)
    if settled := _settled(sources, negated):
        results.attrs["settled"] = settled
    if settings := run_settings(rows):
        results.attrs["run_settings"] = settings
    return results


def _without_folders(text: str, files: list[Path]) -> str:
    """Notes are stored with the results, which hold no path of the machine that made them."""
    for folder in sorted({str(file.parent) for file in files if file.is_absolute()}, reverse=True):
        text = text.replace(folder.rstrip(os.sep) + os.sep, "") if folder != os.sep else text
    return text


def _read_source(source: Source, files: list[Path], notes: Notes) -> pd.DataFrame:
    logs, others = read_logs(files, notes, source)
    named = {Path(path).expanduser() for path in source.path}
    parts = [_tidy(filtered(stack(logs), source, {}, notes), source, notes)] if logs else []
    tables = [f for f in others if f.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)]
    if passed := [file.name for file in others if file not in named and file not in tables]:
        notes.note(f"Passed over, as neither tables nor logs: {listing(passed)}.")
    if logs and (beside := [file.name for file in tables if file not in named]):
        notes.warn(f"Left out beside the logs: {listing(beside)}. Name them to read them.")
    for file in others:
        if file in named or (file in tables and not logs):
            try:
                rows = read_rows(file, source, notes)
            except NotResultsError as error:
                if file in named or len(tables) == 1:
                    raise
                notes.warn(f"Left out {file.name}: {error.cause}.")
                continue
            if file.suffix.lower() in (".parquet", ".pq"):
                rows = _as_read_before(rows, stored_attrs(file))
            parts.append(scored(_tidy(rows, source, notes), source.threshold, notes))
    if not parts:
        raise InputError("it holds no table or log", "Name a file to have it read", source.path[0])
    return _with_options(stack(parts), source, notes)


def _with_options(rows: pd.DataFrame, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """Choose the tasks, models, metric and level, and then set the scale, direction and groups."""
    rows = selected(rows, options, notes)
    rows = without_idle_filters(choose_metric(rows, options, notes))
    rows = choose_level(without_failures(rows, options.missing, notes), options.level, notes)
    return grouped(orient(rescale(rows, options.scale), options, notes), options.groups)


def _tidy(rows: pd.DataFrame, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """Add the constants, and make text categorical under its aliases."""
    rows = rows.copy(deep=False)
    for name, value in options.constants.items():
        rows[name] = constant(value, len(rows))
        if name in NUMBERS:
            rows[name] = cells.as_numbers(rows[name], ".")[0]
    for name in rows:
        if name in (*TEXT, "metric") or name.startswith(FACTOR_PREFIX):
            aliases = options.aliases.get(name, {})
            rows[name] = cells.renamed(cells.as_text(rows[name]), lambda v, a=aliases: a.get(v, v))  # type: ignore[misc]
    if "flaw" in rows:
        rows["flaw"] = flaw_kinds(rows["flaw"], options.no_flaw)
    if "question" in rows:
        if "item" not in rows:
            rows["item"] = rows["question"]
        rows["question"] = cells.renamed(rows["question"], lambda text: _question(text, notes))
    if "split" in rows:
        rows["split"] = cells.renamed(
            rows["split"], lambda v: v.lower() if v.lower() in ("test", "train") else v
        )
    return rows


def _question(text: str, notes: Notes) -> str:
    """A long question as a short hash, since most analyses need only its identity."""
    if len(text) <= 40:
        return text
    line = " ".join(text.split())
    return notes.question(hashlib.sha256(line.encode()).hexdigest()[:16], line)


def _check_rows(rows: pd.DataFrame) -> None:
    """The checks of any results table, and the file to which their row numbers refer."""
    parts = [rows]
    if rows["@file"].nunique() > 1:
        parts = [*(part for _, part in rows.groupby("@file", observed=True)), rows]
    for part in parts:
        try:
            table.check_columns(part)
            table.check_key(
                part.drop(
                    columns=["@%", "@negated", MEASURE, DIVISOR, MIXED, STATISTIC], errors="ignore"
                )
            )
        except InputError as error:
            files = part["@file"].unique()
            where = files[0] if len(files) == 1 else listing(files, 3)
            raise InputError(error.cause, error.remedy, where, error.place) from None
    if "pipeline" in rows:
        _check_system_names(encode(rows, ["model", "pipeline"])[1])
    if rows["score"].isna().all():
        raise InputError("every score is missing", "Check the score column", rows["@file"].iloc[0])


def _check_system_names(systems: pd.DataFrame) -> None:
    names = table.system_names(systems)
    if names.duplicated().any():
        raise InputError(
            f"{listing(names[names.duplicated()])} names a model, and another under a pipeline",
            "Rename one with `aliases`",
            place="column 'model'",
        )
