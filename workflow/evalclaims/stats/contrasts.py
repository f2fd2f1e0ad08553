"""Gaps between systems: always `a` less `b`, as asked, on the items that both have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from evalclaims.data.arrays import blocks, task_means
from evalclaims.stats import intervals
from evalclaims.stats.estimates import Estimate
from evalclaims.stats.intervals import Interval, Side
from evalclaims.stats.kernels.pairs import pair_estimates
from evalclaims.stats.ranks import ROUNDING
from evalclaims.stats.sampling import Sample

Pairs = tuple[np.ndarray, np.ndarray]


def turn(a: np.ndarray, b: np.ndarray, where: np.ndarray) -> Pairs:
    """Swap the sides of some pairs. Where the gap is below 0, this puts the leader first."""
    return np.where(where, b, a), np.where(where, a, b)


@dataclass(frozen=True)
class Contrasts:
    """Gaps with their sampling error. Arrays have an entry per pair."""

    sample: Sample
    a: np.ndarray
    b: np.ndarray
    estimate: Estimate
    discordant: np.ndarray | None  # if the sample is exact, the items that just one got right

    @classmethod
    def of(
        cls, sample: Sample, a: np.ndarray, b: np.ndarray, swing: np.ndarray | float = 1
    ) -> Self:
        """`swing` is the share of the scale by which an unseen item is allowed to differ."""
        estimate, discordant = pair_estimates(sample, a, b)
        if not sample.exact:
            rounding = ROUNDING * np.nanmax(np.abs(sample.score), initial=0)
            estimate = replace(
                estimate,
                mean=np.where(np.abs(estimate.mean) <= rounding, 0, estimate.mean),
                variance=np.where(estimate.variance <= rounding**2, 0, estimate.variance),
                heaviest=estimate.heaviest * swing,
                typical=estimate.typical * swing,
            )
        return cls(sample, a, b, estimate, discordant)

    @property
    def gap(self) -> np.ndarray:
        return self.estimate.mean

    @cached_property
    def p_value(self) -> np.ndarray:
        """Two-sided, for a gap of 0, and not adjusted."""
        if self.discordant is None:
            return intervals.t_test(self.estimate, *self._sides())
        return intervals.mcnemar(*self._only_one_right(self.discordant))

    def interval(self, alpha: float | None = None) -> Interval:
        alpha = alpha or self.sample.alpha
        if self.discordant is not None:
            counts = self._only_one_right(self.discordant)
            low, high = intervals.mcnemar_interval(*counts, self.estimate.n, alpha)
            span = np.ptp(self.sample.scores.marks)
            return span * low, span * high
        low, high = intervals.t_interval(self.estimate, *self._sides(), alpha)
        bottom, top = self.sample.bounds or (-np.inf, np.inf)
        return np.maximum(low, bottom - top), np.minimum(high, top - bottom)

    @property
    def too_few(self) -> np.ndarray:
        """A mask of the pairs whose interval may be too narrow."""
        unknown = self.sample.error_unknown
        return self.sample.too_few(self.estimate) | unknown[self.a] | unknown[self.b]

    def table(self) -> pd.DataFrame:
        low, high = self.interval()
        columns = {
            "gap": self.gap,
            "stderr": np.sqrt(self.estimate.variance),
            "gap_low": low,
            "gap_high": high,
            "p_value": self.p_value,
            "too_few": self.too_few,
        }
        return pd.DataFrame(columns)

    def take(self, at: np.ndarray) -> Self:
        discordant = None if self.discordant is None else self.discordant[at]
        return type(self)(self.sample, self.a[at], self.b[at], self.estimate.take(at), discordant)

    def turned(self, where: np.ndarray) -> Self:
        mean, third = (np.where(where, 0 - x, x) for x in (self.gap, self.estimate.third))
        a, b = turn(self.a, self.b, where)
        return replace(self, a=a, b=b, estimate=replace(self.estimate, mean=mean, third=third))

    def leader_first(self) -> Self:
        return self.turned(self.gap < 0)

    def _only_one_right(self, discordant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of items that only `a`, and only `b`, got right."""
        lead = np.rint(self.gap / np.ptp(self.sample.scores.marks) * self.estimate.n)
        return (discordant + lead) / 2, (discordant - lead) / 2

    def _sides(self) -> tuple[Side, Side]:
        ends, lift = self.sample.bounds, self.sample.lift
        low, high = intervals.sides(self.estimate, ends and (ends[0] - ends[1], ends[1] - ends[0]))
        low = replace(low, pad=low.pad + lift[self.a])
        return low, replace(high, pad=high.pad + lift[self.b])


@dataclass(frozen=True)
class TaskGaps:
    """The same gaps task by task, without their error. Matrices are (pairs, tasks)."""

    a: np.ndarray
    b: np.ndarray
    gaps: np.ndarray
    counts: np.ndarray  # of the items that both systems have
    weights: np.ndarray

    @classmethod
    def of(cls, sample: Sample, a: np.ndarray, b: np.ndarray) -> Self:
        scores = sample.scores
        gaps, counts = stratum_gaps(scores.values, scores.starts, scores.by_task, a, b)
        return cls(a, b, gaps, counts, sample.mix.shares(counts))

    @cached_property
    def gap(self) -> np.ndarray:
        return weighted_gap(self.weights, self.gaps)

    def turned(self, where: np.ndarray) -> Self:
        a, b = turn(self.a, self.b, where)
        return replace(self, a=a, b=b, gaps=np.where(where[:, None], -self.gaps, self.gaps))

    def leader_first(self) -> Self:
        return self.turned(self.gap < 0)


def stratum_gaps(
    values: np.ndarray,
    starts: np.ndarray,
    own: tuple[np.ndarray, np.ndarray],
    a: np.ndarray,
    b: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The (pairs, strata) gaps and counts of shared items, given each system's `task_means`."""
    means, counts = own
    gaps, shared = means[a] - means[b], counts[a]
    incomplete = counts.sum(axis=1) < values.shape[1]
    ragged = np.flatnonzero(incomplete[a] | incomplete[b])
    for block in blocks(len(ragged), values.shape[1]):
        at = ragged[block]
        gaps[at], shared[at] = task_means(values[a[at]] - values[b[at]], starts)
    gaps[np.abs(gaps) <= ROUNDING * np.abs(means).max()] = 0
    return gaps, shared


def weighted_gap(weights: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Each row's weighted sum, with rounding error taken for a tie."""
    terms = weights * gaps
    total = terms.sum(axis=1)
    return np.where(np.abs(total) <= ROUNDING * np.abs(terms).sum(axis=1), 0, total)


def chosen_pairs(
    sample: Sample, max_pairs: int | None, always: Iterable[Sequence[int]] = ()
) -> Pairs:
    """Every pair, or if those are too many: with the leader, between neighbours, and `always`."""
    order, count = sample.order, len(sample.order)
    if max_pairs is None or count * (count - 1) // 2 <= max_pairs:
        first, second = np.triu_indices(count, 1)
    else:
        place = np.argsort(order)
        with_leader = [[0, other] for other in range(1, count)]
        neighbours = [[other - 1, other] for other in range(1, count)]
        named = [sorted(place[list(pair)]) for pair in always]
        first, second = np.unique([*with_leader, *neighbours, *named], axis=0).T
    return order[first], order[second]
