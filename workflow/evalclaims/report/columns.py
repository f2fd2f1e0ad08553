"""A column of a table, as a reader meets it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Unit = Literal["text", "score", "gap", "share", "p", "count", "number"]


@dataclass(frozen=True)
class Column:
    """The unit decides how values are written.

    A score is 81.7% and a gap 2.1 (in points) if scores are shares; a share is always 81.7%; a
    count is 1,556; a number has three significant digits. Text covers lists, and yes or no.
    """

    heading: str
    definition: str  # one sentence
    unit: Unit = "text"
    shown: bool = True  # if not, it is only in the download


Glossary = Mapping[str, Column]
