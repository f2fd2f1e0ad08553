"""The bias from flawed items (Proposition 4), and how many unflagged flaws a result can bear."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalclaims.analyses.task_mix.tipping import lead
from evalclaims.data.arrays import blocks, divide, task_means
from evalclaims.data.facts import skipped
from evalclaims.data.matrix import Scores
from evalclaims.stats.gaps import Pairs, chosen_pairs, is_exact, standing_order
from evalclaims.stats.ranks import ROUNDING
from evalclaims.stats.standings import Standings, alpha_of, score_intervals
from evalclaims.stats.weights import (
    Mix,
    Weighting,
    by_rows,
    restrict,
    weighted_matrix,
    weighted_scores,
)

COLUMNS = ("model", "flaw", "score", "score_clean", "score_flawed", "fraction", "bias")
LIMIT_COLUMNS = ("model_a", "model_b", "gap", "leaked_items", "removed_items", "leaked_fraction")
BOUND_COLUMNS = ("model", "fraction", "score", "bound_low", "bound_high", "clean_low", "clean_high")


def flaw_bias(
    results: pd.DataFrame,
    weighting: Weighting = None,
    *,
    by_kind: bool = False,
    confidence: float = 0.95,
    min_coverage: float = 0.9,
    split: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's score on sound and on flawed items, and `bias = score - score_clean`.

    There is a row per model, with its rank on the sound items alone; with `by_kind`, a row per
    model and kind of flaw, whose biases add up. Nothing is resampled, so `seed` changes nothing.
    """
    scores, mix = weighted_matrix(results, weighting, split)
    table = bias_table(Standings(scores, mix, confidence, min_coverage))
    return table[table["flaw"].isna() != by_kind].reset_index(drop=True)


def flaw_fragility(
    results: pd.DataFrame | Scores,
    fractions: Sequence[float],
    *,
    weighting: Weighting = None,
    confidence: float = 0.95,
    min_coverage: float = 0.9,
    split: str | None = None,
    max_pairs: int | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The tables of `bias_table`, `flaw_limits` and `flaw_bounds`."""
    scores, mix = weighted_matrix(results, weighting, split)
    return (
        bias_table(Standings(scores, mix, confidence, min_coverage)),
        flaw_limits(
            scores, mix, chosen_pairs(standing_order(scores, mix, min_coverage), max_pairs)
        ),
        flaw_bounds(scores, mix, fractions, alpha_of(confidence)),
    )


def bias_table(standings: Standings) -> pd.DataFrame:
    """The rows for all flaws together, whose `flaw` is null, then those for each kind."""
    scores, mix, alpha = standings.scores, standings.mix, alpha_of(standings.confidence)
    flawed = scores.flawed
    if not flawed.any() or flawed.all():
        return skipped(COLUMNS, "The bias from flaws needs items with a `flaw`, and sound ones.")
    levels = standings.confidence, standings.min_coverage
    board = Standings(*restrict(scores, mix, ~flawed), *levels).by_system()
    kinds = [None, *sorted(scores.items["flaw"].dropna().unique())]
    masks = np.column_stack([~flawed, flawed, *(scores.items["flaw"] == k for k in kinds[1:])])
    # Each part keeps the weights that its items have in the score, so that the parts add up.
    mass = by_rows(scores, mix, lambda _, weights, __: weights @ masks)
    means = divide(by_rows(scores, mix, lambda _, weights, x: weights * x @ masks), mass)
    score, clean = weighted_scores(scores, mix), pd.Series(means[:, 0])
    below, above = board["score"] - board["score_low"], board["score_high"] - board["score"]
    tables = []
    for part, kind in enumerate(kinds, 1):
        on_flawed = score_intervals(*restrict(scores, mix, masks[:, part]), alpha)
        score_flawed, fraction = means[:, part], mass[:, part]
        excess, untouched = score_flawed - clean, (fraction == 0) & ~np.isnan(score)
        # The two sets of items are apart, so their errors add in quadrature (Newcombe 1998).
        down = np.hypot(on_flawed["score"] - on_flawed["score_low"], above)
        up = np.hypot(on_flawed["score_high"] - on_flawed["score"], below)
        table = scores.keys.assign(
            flaw=pd.Series(kind, clean.index, "str"),
            score=score,
            score_clean=clean,
            score_flawed=score_flawed,
            fraction=np.where(np.isnan(score), np.nan, fraction),
            bias=(fraction * excess).mask(untouched, 0),
            bias_low=(fraction * (excess - down)).mask(untouched, 0),
            bias_high=(fraction * (excess + up)).mask(untouched, 0),
            clean_low=np.minimum(board["score_low"], clean),
            clean_high=np.maximum(board["score_high"], clean),
            rank_clean=board["rank"],
            rank_clean_low=board["rank_low"],
            rank_clean_high=board["rank_high"],
            too_few=board["too_few"] | on_flawed["too_few"],
        )
        tables.append(table.sort_values("score", ascending=False, kind="stable"))
    table = pd.concat(tables, ignore_index=True)
    table.attrs = {"weighting": mix.name}
    return table


def score_span(scores: Scores) -> tuple[float, float] | None:
    """The lowest and highest score that an item could have, if the scale has such ends."""
    shares = not ((scores.values < 0) | (scores.values > 1)).any()
    return scores.bounds or ((0.0, 1.0) if shares else None)


def _span(scores: Scores) -> tuple[float, float]:
    return score_span(scores) or (float(np.nanmin(scores.values)), float(np.nanmax(scores.values)))


def flaw_limits(scores: Scores, mix: Mix, pairs: Pairs) -> pd.DataFrame:
    """For each pair, the fewest items that would erase the lead.

    A leaked item is one on which `model_a` would otherwise have scored worst. A removed item
    leaves the other items' weights as they are.
    """
    if not scores.has_items:
        return skipped(LIMIT_COLUMNS, "Counting the items behind a lead needs an `item` column.")
    a, b = (side.copy() for side in pairs)
    found, bottom = np.empty((len(a), 4)), _span(scores)[0]
    for block in blocks(len(a), scores.values.shape[1]):
        difference = scores.values[a[block]] - scores.values[b[block]]
        gaps, counts = task_means(difference, scores.starts)
        gap, n = lead(mix.shares(counts), gaps), counts.sum(axis=1)
        a[block], b[block] = np.where(gap < 0, (b[block], a[block]), (a[block], b[block]))
        if is_exact(scores, mix):
            leaked = removed = np.rint(np.abs(gap) * n)
        else:
            weights = divide(mix.shares(counts), counts, 0)[:, scores.task_of]
            removed = _fewest(weights * difference * np.sign(gap)[:, None], np.abs(gap))
            own = np.where(np.isnan(difference), np.nan, scores.values[a[block]] - bottom)
            leaked = _fewest(weights * own, np.abs(gap))
        found[block] = np.column_stack([np.abs(gap), leaked, removed, divide(leaked, n)])
    found[np.isnan(found[:, 0])] = np.nan
    return scores.pair_keys(a, b).join(pd.DataFrame(found, columns=list(LIMIT_COLUMNS[2:])))


def _fewest(parts: np.ndarray, total: np.ndarray) -> np.ndarray:
    """How many of each row's largest parts it takes to reach its total."""
    reached = -np.cumsum(np.sort(-np.fmax(parts, 0), axis=1), axis=1)
    return (reached < total[:, None] * (1 - ROUNDING)).sum(axis=1) + (total > 0)


def clean_bounds(
    score: np.ndarray, fraction: float, end: float, span: tuple[float, float]
) -> np.ndarray:
    """Proposition 4 solved for the sound items' score, if the flawed ones all scored `end`."""
    return np.clip((score - fraction * end) / (1 - fraction), *span)


def flaw_bounds(scores: Scores, mix: Mix, fractions: Sequence[float], alpha: float) -> pd.DataFrame:
    """A row per model and fraction: its score on sound items, whichever items the flawed ones are.

    `bound_*` take the measured score as given, and `clean_*` add its sampling error.
    """
    span, found = _span(scores), score_intervals(scores, mix, alpha)
    return pd.concat(
        [
            scores.keys.assign(
                fraction=float(fraction),
                score=found["score"],
                bound_low=clean_bounds(found["score"], fraction, span[1], span),
                bound_high=clean_bounds(found["score"], fraction, span[0], span),
                clean_low=clean_bounds(found["score_low"], fraction, span[1], span),
                clean_high=clean_bounds(found["score_high"], fraction, span[0], span),
            )
            for fraction in fractions
        ],
        ignore_index=True,
    )
