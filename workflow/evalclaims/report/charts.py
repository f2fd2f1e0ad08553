"""Charts as data. The page draws them, at the reader's width, with assets/charts-*.js.

Each analysis has a charts.py, whose functions take the tables in the user's direction and
return a list: of one chart, or of none if there is nothing to draw.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

MOST_ROWS = 20
# The page's colour variables.
PALETTE = tuple(f"series-{number}" for number in range(1, 9))
MAIN, SECOND, THIRD, FOURTH = PALETTE[:4]
INK, QUIET = "ink", "quiet"

Numbers = Iterable[float]


@dataclass(frozen=True)
class Axis:
    """As a "share" 0.817 shows as 81.7%, as does 81.7 as a "percentage". In "points" 0.02 is 2."""

    label: str
    unit: Literal["number", "share", "percentage", "points", "whole"] = "number"
    covers: tuple[float, ...] = ()  # values to show, whatever the data
    log: bool = False


@dataclass(frozen=True)
class Rule:
    """A dashed vertical line, which the legend names if it has a name."""

    at: float
    name: str = ""
    colour: str = QUIET


@dataclass(frozen=True)
class Marks:
    """Values along labelled rows. Infinity is written as "never"."""

    name: str
    values: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    rows: Numbers | None = None  # by default one value for each row; a fraction shifts the mark
    colour: str = MAIN
    shape: Literal["dot", "faint", "diamond", "tick", "bar", "range"] = "dot"


@dataclass(frozen=True)
class Rows:
    title: str
    axis: Axis
    names: Iterable[str]
    marks: Sequence[Marks]
    rules: Sequence[Rule] = ()
    kind: str = field(default="rows", init=False)


@dataclass(frozen=True)
class Series:
    """A line, or a set of points."""

    name: str
    x: Numbers
    y: Numbers
    colour: str = MAIN
    bold: bool = False  # a thick line, or rings for points
    labels: Iterable[str] | None = None  # of each point


@dataclass(frozen=True)
class Lines:
    """A bump plot: `y` counts places from the top, and each line is named at its end."""

    title: str
    x: Axis
    y: Axis
    lines: Sequence[Series]
    rules: Sequence[Rule] = ()
    kind: str = field(default="lines", init=False)


@dataclass(frozen=True)
class Scatter:
    title: str
    x: Axis
    y: Axis
    points: Sequence[Series]
    fits: Sequence[Series] = ()
    kind: str = field(default="scatter", init=False)


@dataclass(frozen=True)
class Heatmap:
    """Correlations, from -1 to 1."""

    title: str
    rows: Iterable[str]
    columns: Iterable[str]
    values: Iterable[Numbers]
    kind: str = field(default="heatmap", init=False)


@dataclass(frozen=True)
class Note:
    """Stands in for a panel whose analysis does not apply."""

    title: str
    text: str
    kind: str = field(default="note", init=False)


Panel = Rows | Lines | Scatter | Heatmap | Note


@dataclass(frozen=True)
class Chart:
    name: str  # of its figure file, and of its download
    title: str
    caption: str  # what is drawn, and what to conclude
    panels: Sequence[Panel]


def interval_marks(table: pd.DataFrame, column: str, name: str = "", **look: Any) -> Marks:
    """A column with the limits in its `_low` and `_high` columns."""
    return Marks(name, table[column], table[f"{column}_low"], table[f"{column}_high"], **look)


def only_first(shown: int, total: int, nouns: str) -> str:
    """A sentence to end a caption with, if some rows are not drawn."""
    return f" Only the first {shown:,} of {total:,} {nouns} are drawn." if shown < total else ""
