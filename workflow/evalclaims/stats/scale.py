"""The scale of the scores: where it ends, and how well that is known."""

from dataclasses import dataclass, replace

import numpy as np

from evalclaims.data.matrix import Scores

Bounds = tuple[float, float]
SHARES, PERCENTAGES = (0.0, 1.0), (0.0, 100.0)
# With this share of scores at the ends of their range, the scale is taken to end there.
PILE = 0.1


@dataclass(frozen=True)
class Scale:
    ends: Bounds | None  # the lowest and highest that an item could score
    firm: bool  # whether intervals may rely on the ends
    reason: str

    @property
    def firm_ends(self) -> Bounds | None:
        return self.ends if self.firm else None

    def inherited_by(self, part: Scores) -> "Scale":
        """The scale of a subset. One task may show firm ends where the whole benchmark has none."""
        return self if self.firm else scale_of(part)


def scale_of(scores: Scores) -> Scale:
    if scores.binary:
        low, high = sorted(map(abs, scores.marks))
        return Scale(scores.marks, True, f"{low:g} or {high:g}, as every item is right or wrong")
    values = scores.values
    if (values > 0).any() or not (values < 0).any():
        return _scale_as_given(values, scores.has_items)
    # Scores of which lower is better are stored negated.
    given = _scale_as_given(0 - values, scores.has_items)
    if given.ends == PERCENTAGES and given.firm and not scores.has_items:
        reason = "0 to 100, taking task scores for percentages; if they are not, give `stderr`"
        given = Scale(PERCENTAGES, False, reason)  # a latency or a perplexity looks the same
    return replace(given, ends=given.ends and (0 - given.ends[1], 0 - given.ends[0]))


def _scale_as_given(values: np.ndarray, has_items: bool) -> Scale:
    if has_items and (ends := _piled_ends(values)):
        return Scale(ends, True, f"{ends[0]:g} to {ends[1]:g}, as scores pile up at an end")
    highest = np.nanmax(values, initial=0)
    if (values < 0).any() or 1 < highest <= 10 or highest > 100:
        return Scale(None, False, "without known ends, as the scores show none")
    ends, kind = (SHARES, "shares") if highest <= 1 else (PERCENTAGES, "percentages")
    span = f"0 to {ends[1]:g}"
    if has_items:
        return Scale(ends, False, f"{span}, but too few scores lie at the ends to rely on them")
    return Scale(ends, True, f"{span}, as task scores in that range are taken for {kind}")


def _piled_ends(values: np.ndarray) -> Bounds | None:
    """The ends of the scale, if scores pile up at them as marks do."""
    count = np.count_nonzero(~np.isnan(values))
    if count == 0:
        return None
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    at_ends = [np.count_nonzero(values == end) for end in (low, high)]
    if sum(at_ends) - 2 < PILE * count:
        return None
    # A pile at one end says nothing of the other, unless it is full marks out of 1 or 100.
    if low >= 0 and high in (1, 100):
        return 0.0, high
    if min(at_ends) < 2:
        return None
    if low >= 0 and high <= 1:
        return SHARES
    return (low, high) if low < high else None
