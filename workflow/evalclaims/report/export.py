"""A result table as CSV, Markdown or LaTeX, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Callable

import pandas as pd

from evalclaims.errors import printable
from evalclaims.report.cells import cell_text, is_numeric

_LATEX = {
    **{char: rf"\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # read as arguments after a row's \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "η": r"$\eta$",
}


def _rows(
    table: pd.DataFrame,
    digits: int | None,
    escape: Callable[[str], str],
    number: Callable[[str], str] = str,
) -> list[list[str]]:
    """The header and the rows, with text escaped."""
    columns = [
        [escape(cell_text(name))]
        + [(number if is_numeric(column) else escape)(cell_text(v, digits)) for v in column]
        for name, column in table.items()
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def as_csv(table: pd.DataFrame, digits: int | None = None) -> str:
    def defused(text: str) -> str:
        # A spreadsheet would run such a cell as a formula.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(_rows(table, digits, defused))
    return out.getvalue()


def markdown_text(text: str) -> str:
    """Escaped, so that it neither formats nor links."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", printable(text))


def as_markdown(table: pd.DataFrame, digits: int | None = None) -> str:
    header, *rows = _rows(table, digits or 4, markdown_text)
    rule = ["---:" if is_numeric(column) else "---" for _, column in table.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def as_latex(table: pd.DataFrame, digits: int | None = None) -> str:
    def maths(text: str) -> str:
        text = re.sub(r"e([+-]\d+)", lambda m: rf" \times 10^{{{int(m[1])}}}", text)
        return "$" + text.replace("inf", r"\infty") + "$" if text else ""

    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_LATEX)).replace("--", "-{}-")

    header, *rows = (" & ".join(row) + r" \\" for row in _rows(table, digits or 4, escaped, maths))
    alignment = "".join("r" if is_numeric(column) else "l" for _, column in table.items())
    needs = r"% Needs \usepackage{booktabs}."
    if any(ord(char) > 0x17F for row in (header, *rows) for char in row):
        needs += " Some names need XeLaTeX or LuaLaTeX, with xeCJK or a font that has them."
    body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([needs, rf"\begin{{tabular}}{{{alignment}}}", *body, r"\end{tabular}", ""])


FORMATS = {"csv": as_csv, "markdown": as_markdown, "latex": as_latex}
