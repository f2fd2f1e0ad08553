"""Paired tests between systems, by the method that fits the data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalclaims.data.arrays import divide
from evalclaims.data.matrix import Scores
from evalclaims.stats import intervals
from evalclaims.stats.estimates import Estimate, known_errors
from evalclaims.stats.intervals import Bounds, Interval, Side
from evalclaims.stats.kernels.pairs import pair_estimates
from evalclaims.stats.ranks import ROUNDING
from evalclaims.stats.weights import Mix, rankable, weighted_scores

Pairs = tuple[np.ndarray, np.ndarray]


def is_exact(scores: Scores, mix: Mix) -> bool:
    """Whether items are independent, equally weighted and right or wrong."""
    plain = scores.binary and not (scores.averaged or scores.runs or "cluster" in scores.items)
    return plain and (mix.pooled or len(mix.weights) == 1)


def scale_of(scores: Scores) -> Bounds | None:
    """The bounds that intervals may rely on."""
    if scores.has_items:
        return scores.bounds
    if known_errors(scores) is None:
        return None
    shares = not ((scores.values < 0) | (scores.values > 1)).any()
    return scores.scale or ((0.0, 1.0) if shares else None)


def method_of(scores: Scores, mix: Mix) -> str:
    """What the intervals take to be random, in words."""
    if is_exact(scores, mix):
        return "independent right-or-wrong items (exact tests)"
    if scores.has_items:
        unit = "clusters of items" if "cluster" in scores.items else "items"
        unit += "" if mix.pooled or len(mix.weights) == 1 else " within each task"
    elif known_errors(scores):
        unit = "items, from each task's n or stderr (unpaired)"
    else:
        unit = "tasks, as no usable n or stderr is given (n needs scores from 0 to 1)"
    return f"training runs and {unit}" if scores.runs else unit


def lifts(scores: Scores, mix: Mix) -> np.ndarray:
    """What the floor at chance added to each score. It may be noise, so intervals reach past it."""
    if scores.lift is None:
        return np.zeros(len(scores.values))
    return (scores.lift * mix.shares(scores.by_task[1])).sum(axis=1)


@dataclass(frozen=True)
class Gaps:
    """Pairs of systems, each turned so that `a` leads."""

    a: np.ndarray
    b: np.ndarray
    estimate: Estimate
    p_value: np.ndarray
    only_b: np.ndarray | None  # for exact tests, the items that only `b` got right

    def take(self, at: np.ndarray) -> "Gaps":
        only_b = None if self.only_b is None else self.only_b[at]
        return Gaps(self.a[at], self.b[at], self.estimate.take(at), self.p_value[at], only_b)


def paired_gaps(
    scores: Scores, mix: Mix, a: np.ndarray, b: np.ndarray, swing: np.ndarray | float = 1
) -> Gaps:
    """`swing` is the share of the scale by which an unseen item is allowed to differ."""
    if is_exact(scores, mix):
        return _exact_gaps(scores.values, a, b)
    estimate = pair_estimates(scores, mix, a, b)
    noise = ROUNDING * np.nanmax(np.abs(weighted_scores(scores, mix)), initial=0)
    behind = estimate.mean < -noise
    a, b = np.where(behind, b, a), np.where(behind, a, b)
    estimate = replace(
        estimate,
        mean=np.where(np.abs(estimate.mean) <= noise, 0, np.abs(estimate.mean)),
        variance=np.where(estimate.variance <= noise**2, 0, estimate.variance),
        heaviest=estimate.heaviest * swing,
        typical=estimate.typical * swing,
    )
    return Gaps(
        a, b, estimate, intervals.t_test(estimate, *_sides(scores, mix, a, b, estimate)), None
    )


def _exact_gaps(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> Gaps:
    # Single precision counts exactly up to 2^24, and multiplies twice as fast.
    kind = np.float32 if values.shape[1] < 1 << 24 else np.float64
    right, missing = (values == 1).astype(kind), np.isnan(values)
    strip = slice(a.min(initial=len(values)), a.max(initial=0) + 1)

    def counted(left: np.ndarray, other: np.ndarray) -> np.ndarray:
        """For each pair, the items that are marked in `left` for a and in `other` for b."""
        if len(left[strip]) > len(left) // 2:  # the whole product can use its symmetry
            return (left @ other.T)[a, b].astype(float)
        return (left[strip] @ other.T)[a - strip.start, b].astype(float)

    both = counted(right, right)
    if missing.any():
        seen = (~missing).astype(kind)
        ours, theirs, n = counted(right, seen), counted(seen, right), counted(seen, seen)
    else:
        totals = (right @ np.ones(values.shape[1], kind)).astype(float)
        ours, theirs, n = totals[a], totals[b], np.full(len(a), float(values.shape[1]))
    a, b = np.where(ours < theirs, (b, a), (a, b))
    only_a, only_b = np.maximum(ours, theirs) - both, np.minimum(ours, theirs) - both
    gap, unit = divide(only_a - only_b, n), divide(1.0, n)
    variance = divide((only_a + only_b) * unit - gap**2, n - 1)
    estimate = Estimate(gap, variance, 0 * n, unit, unit, n - 1, n)
    return Gaps(a, b, estimate, np.where(n > 0, intervals.mcnemar(only_a, only_b), np.nan), only_b)


def _sides(
    scores: Scores, mix: Mix, a: np.ndarray, b: np.ndarray, estimate: Estimate
) -> tuple[Side, Side]:
    scale = scale_of(scores)
    low, high = intervals.sides(estimate, scale and (scale[0] - scale[1], scale[1] - scale[0]))
    lift = lifts(scores, mix)
    return replace(low, pad=low.pad + lift[a]), replace(high, pad=high.pad + lift[b])


def gap_intervals(scores: Scores, mix: Mix, gaps: Gaps, alpha: float) -> Interval:
    estimate = gaps.estimate
    if gaps.only_b is not None:
        only_a = gaps.only_b + np.round(estimate.mean * estimate.n)
        return intervals.mcnemar_interval(only_a, gaps.only_b, estimate.n, alpha)
    low, high = intervals.t_interval(
        estimate, *_sides(scores, mix, gaps.a, gaps.b, estimate), alpha
    )
    bottom, top = scale_of(scores) or (-np.inf, np.inf)
    return np.maximum(low, bottom - top), np.minimum(high, top - bottom)


def standing_order(scores: Scores, mix: Mix, min_coverage: float) -> np.ndarray:
    """Systems from best to worst, with the unranked last."""
    score = np.round(weighted_scores(scores, mix), 12)
    return np.lexsort((-score, ~rankable(scores, mix, min_coverage)))


def chosen_pairs(
    order: np.ndarray, max_pairs: int | None, always: Iterable[Sequence[int]] = ()
) -> Pairs:
    """Every pair, or if those are too many: with the leader, between neighbours, and `always`."""
    count = len(order)
    if max_pairs is None or count * (count - 1) // 2 <= max_pairs:
        first, second = np.triu_indices(count, 1)
    else:
        place, others = np.argsort(order), np.arange(1, count)
        named = [sorted(place[list(pair)]) for pair in always]
        each = [np.column_stack([0 * others, others]), np.column_stack([others - 1, others])]
        first, second = np.unique(np.vstack([*each, *named]), axis=0).T
    return order[first], order[second]
