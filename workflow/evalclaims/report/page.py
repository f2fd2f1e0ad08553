"""The report: one HTML file that needs nothing else."""

import base64
import json
import platform
import re
from collections import defaultdict
from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from evalclaims.data.facts import Facts
from evalclaims.errors import printable
from evalclaims.report.cells import cell_text, is_numeric
from evalclaims.report.direction import as_given
from evalclaims.report.packing import packed
from evalclaims.report.section import OVERTURN, Section, Tables, count
from evalclaims.steps import ANALYSES

# The leaderboard is what readers search; of other tables the page shows the start.
MOST_ROWS: dict[str, int] = defaultdict(lambda: 200, leaderboard=2000, ratings=2000)
PACKAGES = ("evalclaims", "snakemake", "numpy", "pandas", "scipy", "scikit-learn", "seaborn")


def all_sections(tables: Tables) -> list[Section]:
    packages = [one.package for one in ANALYSES if one.section_table in tables]
    modules = [import_module(f"{package}.section") for package in packages]
    shown = as_given(tables)
    return [section for module in modules for section in module.sections(shown)]


def _not_requested(tables: Tables) -> list[Section]:
    return [
        Section(one.on_request[0], "ranking", skipped=one.on_request[1])
        for one in ANALYSES
        if one.on_request and "leaderboard" in tables and one.section_table not in tables
    ]


def answers_of(sections: list[Section]) -> dict[str, list[str]]:
    answers = defaultdict(list)
    for section in sections:
        for question, answer in section.answers.items():
            answers[question].append(answer)
    return answers


def report_html(
    name: str,
    record: Mapping[str, Any],
    tables: Tables,
    figures: Mapping[str, bytes],
    command: str | None,
) -> str:
    """`record` is the results table's metadata, and `command` regenerates a target."""
    sections = all_sections(tables)
    claims = tables.get("claims", pd.DataFrame())
    settings = {k: v for table in tables.values() for k, v in table.attrs["settings"].items()}
    return (
        _templates()
        .get_template("report.html")
        .render(
            name=name,
            tables=tables,
            size=", ".join(count(n, noun[:-1]) for noun, n in record.get("counts", {}).items()),
            record={"notes": [], "warnings": [], "inputs": [], **record},
            answers=answers_of(sections),
            claims=claims.to_dict("records"),
            claim_warnings=Facts.of(claims).warnings,
            no_claims=claims.attrs.get("skipped"),
            sections=[section for section in sections if not section.skipped],
            skipped=[section for section in sections if section.skipped] + _not_requested(tables),
            figures={key: _image(svg) for key, svg in figures.items()},
            command=command,
            settings=json.dumps(record["settings"] | settings, indent=1, ensure_ascii=False),
            versions={"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        )
    )


def index_html(reports: Mapping[str, Tables]) -> str:
    """Links to the reports, each with its answers and its verdicts."""
    entries = [
        {
            "name": name,
            "answers": [
                (question, answers[0])
                for question, answers in answers_of(all_sections(tables)).items()
                if question != OVERTURN
            ],
            "claims": tables.get("claims", pd.DataFrame()).to_dict("records"),
        }
        for name, tables in reports.items()
    ]
    return _templates().get_template("index.html").render(entries=entries)


def summary_html(name: str, tables: Tables) -> str:
    """The standings and the verdicts, for a notebook."""
    board = "leaderboard" if "leaderboard" in tables else "ratings"
    columns = r"^(model|pipeline|note|(score|rating|rank)(_low|_high)?)$"
    shown = as_given(tables)[board].filter(regex=columns)
    claims = tables.get("claims", pd.DataFrame())
    template = _templates().get_template("summary.html")
    return template.render(
        name=name,
        grid=_grid(shown.head(20), board),
        total=len(shown),
        lower_is_better=Facts.of(tables[board]).lower_is_better,
        claims=claims.to_dict("records"),
        claim_warnings=Facts.of(claims).warnings,
    )


def _image(svg: bytes) -> dict[str, Any]:
    # As an image and not inline, an SVG can neither run a script nor restyle the page.
    points = re.search(rb'width="([\d.]+)pt"', svg)
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return {"source": source, "width": round(1.6 * float(points[1])) if points else 800}


def _grid(table: pd.DataFrame, name: str) -> dict[str, Any]:
    shown = table.dropna(axis=1, how="all").head(MOST_ROWS[name])
    columns = [
        [(cell_text(v), cell_text(v, 10) if is_numeric(column) else None) for v in column]
        for _, column in shown.items()
    ]
    header = [(str(key).replace("_", " "), is_numeric(column)) for key, column in shown.items()]
    return {"header": header, "rows": list(zip(*columns, strict=True)), "total": len(table)}


def _prose(text: str) -> Markup:
    """Escape a sentence, and set the column names that it quotes as code."""
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(Markup.escape(printable(text)))))


def _assets(ending: str) -> Markup:
    files = sorted(Path(__file__).with_name("assets").glob(f"*.{ending}"))
    return Markup("\n".join(file.read_text(encoding="utf-8") for file in files))


def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(grid=_grid, prose=_prose, packed=packed)
    environment.globals.update(assets=_assets)
    return environment
