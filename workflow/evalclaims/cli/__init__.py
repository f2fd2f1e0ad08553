"""The `evalclaims` command: its flags, and the config that they stand for."""

import argparse
import io
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from evalclaims.cli.audit import audit, load_yaml, snakemake_command
from evalclaims.data.schema import TEXT
from evalclaims.errors import InputError, require_known
from evalclaims.job import ERROR_MARK

# The options of `read`, by the form of their values.
_PAIRS = {
    "columns": ("OURS=THEIRS", "your column for one of ours; repeat OURS to join columns"),
    "constants": ("COLUMN=VALUE", "a column that the files lack, such as n=50000"),
    "where": ("COLUMN=VALUE", "keep only rows with one of these values"),
    "exclude": ("COLUMN=VALUE", "leave out rows with one of these values"),
    "aliases": ("OLD=NEW", "rename models and tasks; COLUMN:OLD=NEW for one column"),
    "groups": ("GROUP=PATTERN", "put tasks into a group, such as 'MMLU=mmlu_*'"),
}
_LISTS = {
    "tasks": "the tasks to keep, or a wide table's task columns; * and ? match",
    "models": "the models to keep, or a wide table's model columns; * and ? match",
    "metric": "a metric, several in order of preference, or TASK=METRIC pairs",
    "scale": "percent, fraction, mixed, raw or a divisor; or NAME=SCALE by task or model",
    "no_flaw": "the values of the flaw column that mean a sound item",
}
_ENDINGS = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_VALUES = {
    "level": "item or task: use a log's samples, or the scores it states",
    "sheet": "the sheet of a workbook",
    "decimal": "the decimal mark, . or ,",
    "encoding": "the encoding of text files",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not end a finished run in a traceback.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["run"]:
            return _run(words[1:])
        arguments = _parser().parse_args(words)
        return arguments.command(arguments)
    except InputError as error:
        print(f"{ERROR_MARK}{error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the run.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "evalclaims", description="Which claims do a leaderboard's numbers support?"
    )
    parser.add_argument("--version", action="version", version=version("evalclaims"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _audit_flags(commands.add_parser("audit", help="audit your results"))
    _export_flags(commands.add_parser("export", help="write a result table for a paper"))
    commands.add_parser("run", help="run Snakemake on the packaged workflow, with your arguments")
    return parser


def _audit_flags(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=_audit)
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders or globs of results; none to repeat the run in DIR/config.yaml",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to work")
    parser.add_argument("--name", help="the folder under DIR/results (default: audit)")
    parser.add_argument("--cores", default="all", help="cores to use (default: all)")
    parser.add_argument("--weighting", nargs="+", help="item, task, group, or NAME=WEIGHT pairs")
    parser.add_argument("--split", help="the split to score (default: test)")
    parser.add_argument("--kind", choices=("results", "votes"), help="default: results")
    parser.add_argument("--targets", nargs="+", help="tasks to which the ranking should transfer")
    parser.add_argument("--sources", nargs="+", help="tasks that it comes from (default: the rest)")
    parser.add_argument("--claims", type=Path, metavar="FILE", help="a YAML list of claims")
    parser.add_argument(
        "--strict", action="store_true", help="exit with 1 unless every claim is supported"
    )
    reading = parser.add_argument_group("reading")
    for name, (form, text) in _PAIRS.items():
        reading.add_argument(f"--{name}", nargs="+", action="extend", metavar=form, help=text)
    for name, text in _LISTS.items():
        reading.add_argument(f"--{name.replace('_', '-')}", nargs="+", action="extend", help=text)
    for name, text in _VALUES.items():
        reading.add_argument(f"--{name}", help=text)
    reading.add_argument(
        "--lower-is-better", action=argparse.BooleanOptionalAction, help="negate the scores"
    )


def _export_flags(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=_export)
    parser.add_argument("table", type=Path, help="a Parquet file under results/")
    parser.add_argument("--format", choices=_ENDINGS.values(), help="default: by --out, else csv")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--columns", nargs="+", help="the columns to write, in this order")
    parser.add_argument("--top", type=int, metavar="N", help="only the first N rows")
    parser.add_argument(
        "--digits",
        type=int,
        choices=range(1, 18),
        metavar="N",
        help="significant digits (default: 4; CSV: all)",
    )


def _export(arguments: argparse.Namespace) -> int:
    # Imported here, so that --help and mistakes in the flags are answered at once.
    from evalclaims.data.atomic import write_text
    from evalclaims.data.store import read_table
    from evalclaims.report.export import FORMATS

    out, table = arguments.out, read_table(arguments.table)
    if table.attrs.get("skipped"):
        raise InputError("the analysis was skipped", table.attrs["skipped"][:-1], arguments.table)
    if out and out.suffix == ".parquet":
        raise InputError("an export is not Parquet", "End its name in .csv, .md or .tex", out)
    for name in arguments.columns or ():
        require_known(name, table.columns, "column", "--columns")
    form = arguments.format or _ENDINGS.get(out.suffix if out else "", "csv")
    text = FORMATS[form](
        table[arguments.columns or table.columns][: arguments.top], arguments.digits
    )
    if out is None:
        sys.stdout.write(text)
    else:
        # Without the mark, Excel reads UTF-8 as a legacy encoding.
        write_text(text, out, "utf-8-sig" if form == "csv" and not text.isascii() else "utf-8")
    return 0


def _run(words: list[str]) -> int:
    return subprocess.run([*snakemake_command(), *words]).returncode


def _audit(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    if not arguments.paths:
        if settings:
            raise InputError(
                "options need a PATH", f"Give one, or edit {arguments.out / 'config.yaml'}"
            )
        return audit(None, arguments.out, arguments.cores, arguments.strict)
    paths = [str(Path(path).expanduser().absolute()) for path in arguments.paths]
    benchmark = {"name": "audit", "path": paths, **settings}
    return audit({"benchmarks": [benchmark]}, arguments.out, arguments.cores, arguments.strict)


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, as the keys of a benchmark."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    settings = {
        k: given[k] for k in ("name", "kind", *_LISTS, *_VALUES, "lower_is_better") if k in given
    }
    for name in ("columns", "where", "exclude", "groups"):
        if name in given:
            settings[name] = _pairs(given[name], name)
    if "constants" in given:
        settings["constants"] = _single_pairs(given["constants"], "constants")
    if "aliases" in given:
        settings["aliases"] = _aliases(given["aliases"])
    if "=" in "".join(given.get("metric", [])):
        settings["metric"] = _pairs(given["metric"], "metric")
    if "scale" in given:
        settings["scale"] = _word_or_pairs(given["scale"], "scale")
    if "claims" in given:
        settings |= _claims(given["claims"])
    if "sources" in given and "targets" not in given:
        raise InputError("it needs --targets", "Name the tasks to be predicted", place="--sources")
    if "targets" in given:
        settings["transfer"] = {key: given.get(key, []) for key in ("sources", "targets")}
    scoring = {"split": given["split"]} if "split" in given else {}
    if "weighting" in given:
        scoring["weighting"] = _word_or_pairs(given["weighting"], "weighting")
    return settings | ({"scoring": scoring} if scoring else {})


def _claims(path: Path) -> dict[str, Any]:
    """A list of claims, or a mapping with `claims` and perhaps `tolerances`."""
    stated = load_yaml(path)
    stated = stated if isinstance(stated, dict) else {"claims": stated}
    if not stated.get("claims") or not stated.keys() <= {"claims", "tolerances"}:
        raise InputError(
            "it is not a list of claims", "Write lines like: - {better: A, than: B}", path
        )
    return stated


def _pairs(words: list[str], flag: str) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise InputError(
                f"{word!r} has no =", "Write KEY=VALUE, and put paths first", place=f"--{flag}"
            )
        pairs.setdefault(key, []).append(value)
    return pairs


def _single_pairs(words: list[str], flag: str) -> dict[str, str]:
    pairs = _pairs(words, flag)
    for key, values in pairs.items():
        if len(values) > 1:
            raise InputError(f"{key!r} is given twice", "Keep one", place=f"--{flag}")
    return {key: values[0] for key, values in pairs.items()}


def _word_or_pairs(words: list[str], flag: str) -> str | dict[str, str]:
    return words[0] if len(words) == 1 and "=" not in words[0] else _single_pairs(words, flag)


def _aliases(words: list[str]) -> dict[str, dict[str, str]]:
    aliases: dict[str, dict[str, str]] = {}
    for old, new in _single_pairs(words, "aliases").items():
        column, _, rest = old.partition(":")
        named = column in TEXT and bool(rest)
        for target in [column] if named else ["model", "task"]:
            aliases.setdefault(target, {})[rest if named else old] = new
    return aliases
