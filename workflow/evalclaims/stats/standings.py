"""The leaderboard with its intervals, and the comparison of every pair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from evalclaims.data.arrays import blocks, divide
from evalclaims.data.matrix import Scores
from evalclaims.errors import InputError
from evalclaims.stats import intervals, reliability
from evalclaims.stats.estimates import Estimate, known_errors, system_estimates
from evalclaims.stats.gaps import (
    Gaps,
    chosen_pairs,
    gap_intervals,
    is_exact,
    lifts,
    method_of,
    paired_gaps,
    scale_of,
    standing_order,
)
from evalclaims.stats.ranks import tied_ranks
from evalclaims.stats.weights import Mix, Weighting, coverage, weighted_matrix

POWER = 0.8
MOST_SYSTEMS = 1500


def leaderboard(
    results: pd.DataFrame,
    weighting: Weighting = None,
    *,
    confidence: float = 0.95,
    above_chance: bool = False,
    min_coverage: float = 0.9,
    split: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's score with its interval, and rank intervals that hold for all models at once.

    `weighting` is "item", "task", "group" or a mapping from tasks or groups to weights. A model
    with less than `min_coverage` of the benchmark has a null rank. Nothing is resampled, so the
    result is the same for every `seed`.
    """
    scores, mix = weighted_matrix(results, weighting, split, above_chance)
    return Standings(scores, mix, confidence, min_coverage).board()


def compare(
    results: pd.DataFrame,
    weighting: Weighting = None,
    *,
    confidence: float = 0.95,
    above_chance: bool = False,
    min_coverage: float = 0.9,
    split: str | None = None,
    max_pairs: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per pair of models, paired by item, with p-values adjusted over all pairs.

    `model_a` leads on the items that both have. Above `max_pairs`, only pairs with the leader and
    between neighbours are returned. The other arguments are those of `leaderboard`.
    """
    scores, mix = weighted_matrix(results, weighting, split, above_chance)
    return Standings(scores, mix, confidence, min_coverage).pairs(max_pairs)


def alpha_of(confidence: float) -> float:
    if not 0.5 <= confidence < 1:
        raise InputError(f"{confidence!r} is not valid", "Use 0.95, say", place="confidence")
    return 1 - confidence


def score_intervals(scores: Scores, mix: Mix, alpha: float) -> pd.DataFrame:
    """Columns score, stderr, score_low, score_high, n and too_few, in the order of the systems."""
    scale, exact = scale_of(scores), is_exact(scores, mix)
    estimate = _binomial(scores) if exact else system_estimates(scores, mix)
    if scale and not scores.runs:
        low, high = intervals.bounded_interval(estimate, scale, alpha)
    else:
        low, high = intervals.t_interval(estimate, *intervals.sides(estimate, scale), alpha)
    low = low - lifts(scores, mix)
    if scale:
        low, high = (
            np.maximum(low, scale[0] if scores.lift is None else 0),
            np.minimum(high, scale[1]),
        )
    return pd.DataFrame(
        {
            "score": estimate.mean,
            "stderr": np.where(np.isnan(estimate.mean), np.nan, np.sqrt(estimate.variance)),
            "score_low": low,
            "score_high": high,
            "n": estimate.n if scores.has_items or known_errors(scores) else np.nan,
            "too_few": reliability.too_few(scores, estimate, exact),
        }
    )


def _binomial(scores: Scores) -> Estimate:
    means, counts = scores.by_task
    n = counts.sum(axis=1, dtype=float)
    mean, unit = divide(np.rint(means * counts).sum(axis=1), n), divide(1.0, n)
    return Estimate(mean, divide(mean * (1 - mean), n - 1), 0 * n, unit, unit, n - 1, n)


@dataclass(frozen=True)
class Standings:
    """The tests of all pairs, from which both the leaderboard and the pairs are read."""

    scores: Scores
    mix: Mix
    confidence: float = 0.95
    min_coverage: float = 0.9

    @cached_property
    def gaps(self) -> Gaps:
        return paired_gaps(self.scores, self.mix, *np.triu_indices(len(self.scores.values), 1))

    @property
    def crowded(self) -> bool:
        """Whether the pairs are too many to keep more of each than its test."""
        return len(self.scores.values) > MOST_SYSTEMS

    @cached_property
    def tests(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair's leader, follower and adjusted p-value, in the order of the upper triangle."""
        parts = self._strips() if self.crowded else [self.gaps]
        kept = [(gaps.a.astype(np.int32), gaps.b.astype(np.int32), gaps.p_value) for gaps in parts]
        a, b, p_value = map(np.concatenate, zip(*kept, strict=True))
        return a, b, intervals.holm(p_value)

    def _strips(self) -> Iterator[Gaps]:
        systems = np.arange(len(self.scores.values))
        for rows in blocks(len(systems) - 1, len(systems)):
            a, b = np.nonzero(systems[rows, None] < systems)
            yield paired_gaps(self.scores, self.mix, a + rows.start, b)

    def by_system(self) -> pd.DataFrame:
        """The leaderboard, in the order of the matrix's rows."""
        scores, alpha = self.scores, alpha_of(self.confidence)
        table = score_intervals(scores, self.mix, alpha)
        covered = coverage(scores, self.mix)
        ranked = (covered >= self.min_coverage) & (covered > 0)
        rank = np.zeros(len(table), int)
        rank[ranked] = tied_ranks(table["score"].to_numpy()[ranked])
        a, b, p_adjusted = self.tests
        decided = (p_adjusted < alpha) & ranked[a] & ranked[b]
        wins, losses = (np.bincount(s[decided], minlength=len(rank)) for s in (a, b))
        # Gaps are over shared items and ranks over a system's own, so they can disagree.
        best, worst = np.minimum(1 + losses, rank), np.maximum(ranked.sum() - wins, rank)
        floor, ceiling = self._bounds(covered)
        low, high, lacking = self._over_all_tasks(table)
        remarks = [
            f"Not ranked: covers {share:.1%} of the benchmark. "
            if not has_rank
            else f"Lacks {tasks:,} of the tasks, which widens its interval. " * (tasks > 0)
            for share, has_rank, tasks in zip(covered, ranked, lacking.tolist(), strict=True)
        ]
        note = (remarks + reliability.notes(scores, low, table["too_few"])).str.strip()
        columns = {
            **table[["score", "stderr"]],
            # The missing items of an unranked system may well differ from those it has.
            "score_low": low.mask(~ranked & (floor < low), floor),
            "score_high": high.mask(~ranked & (ceiling > high), ceiling),
            "rank": pd.arrays.IntegerArray(rank, ~ranked),
            "rank_low": pd.arrays.IntegerArray(best, ~ranked),
            "rank_high": pd.arrays.IntegerArray(worst, ~ranked),
            "coverage": covered,
            "could_be_first": ranked & (best == 1),
            "bound_low": floor,
            "bound_high": ceiling,
            **table[["n", "too_few"]],
            "note": note.replace("", None),
        }
        return pd.concat([scores.keys, pd.DataFrame(columns)], axis=1)

    def board(self) -> pd.DataFrame:
        table = self.by_system()
        order = np.lexsort((-table["score"].round(12), table["rank"].isna()))
        return self._described(table.iloc[order].reset_index(drop=True))

    def pairs(
        self, max_pairs: int | None = None, always: Iterable[Sequence[int]] = ()
    ) -> pd.DataFrame:
        order = standing_order(self.scores, self.mix, self.min_coverage)
        return self.chosen(*chosen_pairs(order, max_pairs, always))

    def chosen(self, a: np.ndarray, b: np.ndarray) -> pd.DataFrame:
        """The rows of these pairs of systems."""
        scores, alpha = self.scores, alpha_of(self.confidence)
        first, second = np.minimum(a, b), np.maximum(a, b)
        # Each pair's place in the upper triangle.
        at = first * (2 * len(scores.values) - first - 1) // 2 + second - first - 1
        gaps = paired_gaps(scores, self.mix, first, second) if self.crowded else self.gaps.take(at)
        adjusted = self.tests[2][at]
        low, high = gap_intervals(scores, self.mix, gaps, alpha)
        few = reliability.too_few_shared(scores, gaps)
        note = reliability.notes(scores, low, few).replace("", None)
        counted = scores.has_items or known_errors(scores) is not None
        table = scores.pair_keys(gaps.a, gaps.b).assign(
            gap=gaps.estimate.mean,
            stderr=np.sqrt(gaps.estimate.variance),
            gap_low=low,
            gap_high=high,
            p_value=gaps.p_value,
            p_adjusted=adjusted,
            n=gaps.estimate.n if counted else np.nan,
            items_needed=np.where(counted & ~(adjusted < alpha), self._items_needed(gaps), np.nan),
            too_few=few,
            note=note.mask(np.isnan(gaps.estimate.mean), "No shared items."),
        )
        return self._described(table)

    def _items_needed(self, gaps: Gaps) -> np.ndarray:
        """The size at which a true gap equal to the observed one is resolved with POWER."""
        estimate = gaps.estimate
        if self.scores.runs:  # more items do not average out training
            return np.full(len(gaps.a), np.nan)
        level = alpha_of(self.confidence) / max(int(np.isfinite(self.tests[2]).sum()), 1)
        z = special.ndtri(1 - level / 2) + special.ndtri(POWER)
        # The second term is the continuity correction that exact and padded tests carry.
        bottom, top = scale_of(self.scores) or (0, 0)
        growth = divide(z * z * estimate.variance, estimate.mean**2)
        growth += divide(2 * estimate.heaviest * (top - bottom), estimate.mean)
        return np.ceil(np.maximum(estimate.n * growth, estimate.n + 1))

    def _ends(self) -> intervals.Bounds:
        """The worst and best that a missing item could score; NaN if the scale has no ends."""
        scores = self.scores
        shares = not scores.has_items and not ((scores.values < 0) | (scores.values > 1)).any()
        bottom, top = scores.bounds or ((0, 1) if shares else (np.nan, np.nan))
        return bottom, top

    def _bounds(self, covered: np.ndarray) -> intervals.Interval:
        """The score if every missing item were scored worst, and best."""
        earned = self.scores.earned[0] / np.bincount(self.scores.task_of) @ self.mix.weights
        low, high = (earned + np.where(covered < 1, (1 - covered) * end, 0) for end in self._ends())
        return low if self.scores.lift is None else np.maximum(low, 0), high

    def _over_all_tasks(self, table: pd.DataFrame) -> tuple[pd.Series, pd.Series, np.ndarray]:
        """Intervals that allow for any score on a task that a system lacks, and such tasks' number.

        Tasks differ too much for one to be missing at random. Without ends to the scale, the
        range of the task means stands in.
        """
        (means, counts), low, high = self.scores.by_task, table["score_low"], table["score_high"]
        lacking = counts == 0
        sampled = not self.scores.has_items and not known_errors(self.scores)
        if sampled or lacking.all() or not lacking.any():
            return low, high, np.zeros(len(table), int)
        bottom, top = self._ends()
        if np.isnan(bottom):
            bottom, top = means[~lacking].min(), means[~lacking].max()
        weight = lacking @ self.mix.weights
        return (
            low - weight * np.maximum(low - (bottom if self.scores.lift is None else 0), 0),
            high + weight * np.maximum(top - high, 0),
            lacking.sum(axis=1),
        )

    def _described(self, table: pd.DataFrame) -> pd.DataFrame:
        method = method_of(self.scores, self.mix)
        doubtful = int(table["too_few"].sum())
        table.attrs = {
            "weighting": self.mix.name,
            "confidence": self.confidence,
            "sampled": method,
            "warnings": [
                f"The data are too few for {doubtful:,} of {len(table):,} intervals; see `note`."
            ]
            * (doubtful > 0),
        }
        return table
