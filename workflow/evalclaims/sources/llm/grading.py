"""Right or wrong: letters exactly, numbers within a tolerance, formulas as the judge says."""

import re
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.errors import needs_extra
from evalclaims.sources.llm.answers import KEY
from evalclaims.sources.llm.numbers import Quantity, numbers_in, plain

# Names of units with one-digit powers. Nothing else reaches Pint, which evaluates arithmetic.
_UNIT = re.compile(r"(?:[^\W\d]|[°%/*() -]|\^-?\d(?:\.5)?(?![\d^.])){1,40}")

_WORDS = {"a", "am", "as", "at", "in", "us"}  # also the symbols of units
_MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}


@cache
def _registry() -> Any:
    with needs_extra("llm"):
        import pint
    return pint.UnitRegistry()


def _unit(text: str) -> Any:
    """A Pint unit, or None if the text is not one."""
    text = re.sub(r"\^1/2", "^0.5", re.sub(r"(?<=[a-z])([23])\b", r"^\1", text.strip(" .*")))
    text = text[:-1] if text.count(")") > text.count("(") else text
    if not _UNIT.fullmatch(text) or "**" in text:
        return None
    registry = _registry()
    try:
        return registry.parse_units(re.sub(r"(?<!\^)-", "*", text))
    except Exception:  # Pint raises many kinds for text that is no unit
        return None


def _units(text: str) -> list[Any]:
    """The ways to read a unit at the start of some text, longest first."""
    words = text.split()[:5]
    starts = [" ".join(words[:end]) for end in range(len(words), 0, -1)]
    starts = [start for start in starts if start not in _WORDS or start == text.strip()]
    # J/kg*K is meant as J/(kg*K).
    grouped = [re.sub(r"/([^/()]+)$", r"/(\1)", start) for start in starts]
    readings = (_unit(one) for pair in zip(grouped, starts, strict=True) for one in pair)
    return [unit for unit in readings if unit is not None]


def _readings(given: Quantity, unit: str) -> list[float]:
    """The value in the item's unit. Where the two cannot be converted, the bare number."""
    value, (word, _, rest) = given.value, given.unit.strip().partition(" ")
    if word in _MULTIPLES and word not in unit:
        return _readings(Quantity(value * _MULTIPLES[word], rest), unit)
    if not unit.strip():
        return [value, *[value / 100] * word.startswith("%")]
    for theirs, ours in product(_units(given.unit), _units(unit.strip())[:2]):
        if theirs.is_compatible_with(ours):
            return [_registry().Quantity(value, theirs).m_as(ours)]
    return [value]


def numbers_agree(prediction: str, answer: str, unit: str, tolerance: float) -> bool:
    """Every value, in order, must lie within `tolerance` of the true one's size."""
    truths, given = numbers_in(answer), numbers_in(prediction)
    units = plain(unit).strip()
    listed = (units[1:-1] if units[:1] + units[-1:] == "()" else units).split(",")
    each = listed if len(listed) == len(truths) > 1 else [units] * len(truths)
    if len({*each}) == 1:  # "0.25 and 0.4 GPa"
        given = [
            found if found.unit.strip() else found._replace(unit=given[-1].unit) for found in given
        ]
    return len(given) == len(truths) and all(
        any(
            abs(value - truth.value) <= (tolerance + 1e-12) * abs(truth.value)
            for value in _readings(found, own.strip() or truth.unit.strip(" )"))
        )
        for found, truth, own in zip(given, truths, each, strict=True)
    )


def grade_answers(
    answers: pd.DataFrame, items: pd.DataFrame, judged: pd.DataFrame, tolerance: float
) -> pd.DataFrame:
    """Unparsed scores 0. A failed call, to the model or to the judge, scores null."""
    rows = answers.merge(items[["task", "item", "type", "answer", "unit"]], validate="m:1")
    verdicts = dict(zip(judged[KEY].itertuples(index=False), judged["same"], strict=True))

    def score(row: Any) -> float:
        if pd.notna(row.error):
            return np.nan
        if pd.isna(row.prediction):
            return 0
        if row.type == "choice":
            return row.prediction in row.answer.split(",")
        if row.type == "number":
            return numbers_agree(row.prediction, row.answer, row.unit, tolerance)
        return verdicts[row.model, row.pipeline, row.task, row.item]

    return answers.assign(score=np.array([score(row) for row in rows.itertuples()], float))
