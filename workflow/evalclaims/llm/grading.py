"""Right or wrong: letters exactly, numbers within a tolerance, formulas as the judge says."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.errors import needs_extra
from evalclaims.llm.answers import KEY
from evalclaims.llm.numbers import Quantity, numbers_in, plain

# Names of units with one-digit powers. Nothing else reaches Pint, which evaluates arithmetic.
_UNIT = re.compile(r"(?:[^\W\d]|[°%/*() -]|\^-?\d(?:\.5)?(?![\d^.])){1,40}")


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


def _readings(given: Quantity, unit: str) -> list[float]:
    """The value in the item's unit. Where the two cannot be converted, the bare number."""
    if not unit.strip():
        return [given.value, *[given.value / 100] * given.unit.strip().startswith("%")]
    theirs, ours = _unit(given.unit), _unit(unit)
    if theirs is None or ours is None or not theirs.is_compatible_with(ours):
        return [given.value]
    return [_registry().Quantity(given.value, theirs).m_as(ours)]


def numbers_agree(prediction: str, answer: str, unit: str, tolerance: float) -> bool:
    """Every value, in order, must lie within `tolerance` of the true one's size."""
    truths, given = numbers_in(answer), numbers_in(prediction)
    units = plain(unit).strip()
    listed = (units[1:-1] if units[:1] + units[-1:] == "()" else units).split(",")
    each = listed if len(listed) == len(truths) > 1 else [units] * len(truths)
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
