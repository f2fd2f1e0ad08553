"""`evalclaims audit`: keep a config in a folder, and run the workflow there."""

import hashlib
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

from evalclaims.config.load import Config, load_config
from evalclaims.data.atomic import locked, replacing
from evalclaims.errors import InputError
from evalclaims.job import ERROR_MARK, input_errors
from evalclaims.layout import AUDIT_MARK, ROOT
from evalclaims.outputs import source_table, tables_of
from evalclaims.sources.paths import expand_paths

CONFIG_NAME = "config.yaml"
_HEADER = "# Edit this file, then repeat the run with: evalclaims audit --out <this folder>\n"


def snakemake_command() -> list[str]:
    # By module, since the environment that holds Snakemake need not be activated.
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]


def audit(settings: dict[str, Any] | None, out: Path, cores: str, strict: bool) -> int:
    """Run the workflow in `out` with these settings, or with the config already there."""
    if not re.fullmatch(r"all|[1-9]\d*", cores):
        raise InputError(f"{cores!r} is not valid", "Give a number, or all", place="--cores")
    if settings is not None:
        _check_inputs(load_config(settings), out)
        _claim_folder(out)
    elif not (out / AUDIT_MARK).is_file():
        raise InputError("it holds no earlier audit to repeat", "Give a PATH to audit", out)
    with locked(out / AUDIT_MARK):
        if settings is not None:
            _keep_config(settings, out)
        return _run(out, cores, strict)


def _run(out: Path, cores: str, strict: bool) -> int:
    config = load_config(load_yaml(out / CONFIG_NAME))
    # Imported late, so that a mistake in the flags is answered at once.
    from evalclaims.report import terminal

    read = [b for b in config.benchmarks if b.kind in ("results", "votes")]
    unread = [out / "results" / b.name / f"{source_table(b)}.parquet" for b in read]
    started, output = time.time() - 1, []
    command = [*snakemake_command(), "--configfile", CONFIG_NAME, "--cores", cores]
    with subprocess.Popen(
        command,
        cwd=out,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        rule = ""
        for line in process.stdout or ():
            output.append(line)
            if finished := re.match(r"Finished jobid: \d+ \(Rule: (\w+)\)", line):
                rule = finished[1]
                if rule.startswith("read_") and len(unread) == 1:
                    print(terminal.what_was_read(unread.pop()))
            elif steps := re.match(r"(\d+) of (\d+) steps", line):
                print(f"[{steps[1]}/{steps[2]}] {rule.replace('_', ' ')}", file=sys.stderr)
    if process.returncode:
        return _report_failure(out, started, output)
    for file in unread:
        print(terminal.what_was_read(file))
    for benchmark in read:
        print(terminal.findings(out / "results" / benchmark.name, tables_of(benchmark)))
    print(f"Config:  {out / CONFIG_NAME}")
    judged = [out / "results" / b.name for b in config.benchmarks if "claims" in tables_of(b)]
    if strict and not (judged and all(map(terminal.all_supported, judged))):
        print("Not every claim is supported.", file=sys.stderr)
        return 1
    return 0


def load_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})", "Check the path", path) from None
    except yaml.YAMLError as error:
        cause = f"it is not valid YAML ({' '.join(str(error).split())})"
        raise InputError(cause, "Correct it", path) from None


def _check_inputs(config: Config, out: Path) -> None:
    for benchmark in config.benchmarks:
        for file in expand_paths(benchmark.path or []):
            if file.resolve().is_relative_to((out / "results" / benchmark.name).resolve()):
                raise InputError("the audit would overwrite this input", "Pick another --out", file)


def _claim_folder(out: Path) -> None:
    if (
        out.exists()
        and not (out / AUDIT_MARK).is_file()
        and (not out.is_dir() or any(out.iterdir()))
    ):
        raise InputError(
            "it is not empty, and evalclaims did not create it", "Pick a new or empty folder", out
        )


def _keep_config(settings: dict[str, Any], out: Path) -> None:
    """Write the config, but never over the user's edits."""
    mark, file = out / AUDIT_MARK, out / CONFIG_NAME
    text = (_HEADER + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)).encode()
    last_written = mark.read_text() if mark.is_file() else ""
    if file.exists() and file.read_bytes() != text and _digest(file.read_bytes()) != last_written:
        if _digest(text) != last_written:
            raise InputError(
                "it has been edited, and these options would replace it",
                f"Run `evalclaims audit --out {out}` to use it, or delete it",
                file,
            )
        print(f"Using {file}, with your edits.")
        return
    # In this order, so that after a kill an old config cannot pass for an edit of the new one.
    with replacing(file) as scratch:
        scratch.write_bytes(text)
    mark.write_text(_digest(text))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _report_failure(out: Path, started: float, output: list[str]) -> int:
    messages = [ERROR_MARK + text for text in input_errors(out / "results", started)]
    messages = messages or [line.strip() for line in output if line.startswith(ERROR_MARK)]
    print("\n".join(messages) or "".join(output[-40:]), file=sys.stderr)
    return 2 if messages else 3
