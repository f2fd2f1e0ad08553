"""Where the workflow's files are, in a checkout or a wheel, and which code a job runs."""

import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# An editable install also holds a frozen copy of the workflow, so the checkout's comes first.
ROOT = PACKAGE.parents[1] if (PACKAGE.parent / "rules").is_dir() else PACKAGE / "_workflow"
DEFAULTS = ROOT / "config" / "config.yaml"
# `evalclaims audit` leaves this file in the folders that it creates.
AUDIT_MARK = ".evalclaims-audit"

_IMPORT = re.compile(r"^\s*from (evalclaims[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def code(script: str, *modules: str) -> list[str]:
    """A script and every library module that it, or one of `modules`, imports at any depth.

    Snakemake does not notice edits to imported code unless it is listed as an input.
    """
    found: set[Path] = set()
    pending = [ROOT / "workflow" / "scripts" / f"{script}.py", *map(_module_file, modules)]
    while pending:
        file = pending.pop()
        if file not in found:
            found.add(file)
            pending += _imports(file)
    return sorted(map(str, found))


def report_code() -> list[str]:
    """The sections and templates, which the report loads by name."""
    sections = [
        f"evalclaims.report.sections.{file.stem}" for file in PACKAGE.glob("report/sections/*.py")
    ]
    return [*code("write_report", *sections), *sorted(map(str, PACKAGE.glob("report/templates/*")))]


def _module_file(name: str) -> Path:
    return PACKAGE.parent / f"{name.replace('.', '/')}.py"


@cache
def _imports(file: Path) -> list[Path]:
    names = [
        name
        for module, members in _IMPORT.findall(file.read_text(encoding="utf-8"))
        for name in (module, *(f"{module}.{member}" for member in re.findall(r"\w+", members)))
    ]
    return [path for path in map(_module_file, names) if path.is_file()]
