"""The scale of the scores: where it ends, and how well that is known."""

from dataclasses import dataclass

import numpy as np

from evalclaims.data.matrix import Scores

Bounds = tuple[float, float]
SHARES = (0.0, 1.0)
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
        return Scale(SHARES, True, "0 or 1, as every item is right or wrong")
    if scores.has_items and (ends := _piled_ends(scores.values)):
        return Scale(ends, True, f"{ends[0]:g} to {ends[1]:g}, as scores pile up at an end")
    if ((scores.values < 0) | (scores.values > 1)).any():
        return Scale(None, False, "without known ends, as the scores show none")
    if scores.has_items:
        return Scale(SHARES, False, "0 to 1, but too few scores lie at the ends to rely on them")
    return Scale(SHARES, True, "0 to 1, as task scores in that range are taken for shares")


def _piled_ends(values: np.ndarray) -> Bounds | None:
    """The ends of the scale, if scores pile up at them as marks do."""
    count = np.count_nonzero(~np.isnan(values))
    if count == 0:
        return None
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    at_ends = [np.count_nonzero(values == end) for end in (low, high)]
    if sum(at_ends) - 2 < PILE * count:
        return None
    # A pile at one end says nothing of the other, unless it is full marks out of 1.
    if min(at_ends) < 2 and not (low >= 0 and high == 1):
        return None
    if low >= 0 and high <= 1:
        return SHARES
    return (low, high) if low < high else None
