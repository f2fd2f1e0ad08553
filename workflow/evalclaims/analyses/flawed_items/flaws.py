"""The bias from flawed items (Proposition 4), and how many unflagged flaws a result can bear."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalclaims.data.arrays import blocks, divide
from evalclaims.data.facts import WeightedFacts, skipped
from evalclaims.stats.chance import item_range
from evalclaims.stats.contrasts import Pairs, TaskGaps
from evalclaims.stats.ranks import ROUNDING
from evalclaims.stats.sampling import Sample
from evalclaims.stats.scale import Bounds
from evalclaims.stats.standings import Standings
from evalclaims.stats.weights import Weighting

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
    """Each model's score on sound and on flawed items, and how far the flawed ones move its score.

    Parameters
    ----------
    results : DataFrame
        A results table whose `flaw` column names what is wrong with an item, such as
        "contaminated", and is empty for a sound one.
    weighting, confidence, min_coverage, split
        As for `leaderboard`.
    by_kind : bool
        Give a row per model and kind of flaw. A model's biases then add up to its whole bias.
    seed : int
        It changes nothing, since nothing is resampled.

    Returns
    -------
    DataFrame
        A row per model, best first. `score_clean` and `score_flawed` are its scores on the two sets
        of items, and `fraction` is the flawed ones' share of the weight. `bias` is
        ``score - score_clean``, within `bias_low` and `bias_high`. `rank_clean` is its rank on the
        sound items alone. If no item is flawed, or every one, the table is empty and
        `attrs["skipped"]` says why.

    Examples
    --------
    >>> import evalclaims
    >>> table = evalclaims.flaw_bias(evalclaims.read("examples/results.csv"))
    >>> table[["model", "score", "score_clean", "score_flawed", "bias"]].round(3)
           model  score  score_clean  score_flawed   bias
    0  atlas-70b  0.817        0.818          0.80 -0.002
    1  birch-32b  0.710        0.724          0.56 -0.014
    2   cedar-8b  0.663        0.640          0.92  0.023
    3    dune-3b  0.460        0.465          0.40 -0.005
    """
    sample = Sample.of(
        results, weighting, split, as_scored=True, confidence=confidence, min_coverage=min_coverage
    )
    table = bias_table(sample)
    return table[table["flaw"].isna() != by_kind].reset_index(drop=True)


def bias_table(sample: Sample) -> pd.DataFrame:
    """The rows for all flaws together, whose `flaw` is null, then those for each kind."""
    scores, flawed = sample.scores, sample.scores.flawed
    if flawed.all():
        return skipped(COLUMNS, "Every item has a `flaw`, so no sound item is left.")
    if not flawed.any():
        return skipped(COLUMNS, "The bias from flaws needs items with a `flaw`, and sound ones.")
    board = Standings(sample.restrict(~flawed)).by_system
    kinds = [None, *sorted(scores.items["flaw"].dropna().unique())]
    masks = np.column_stack([~flawed, flawed, *(scores.items["flaw"] == k for k in kinds[1:])])
    # Each part keeps the weights that its items have in the score, so that the parts add up.
    mass = sample.by_rows(lambda _, weights, __: weights @ masks)
    means = divide(sample.by_rows(lambda _, weights, x: weights * x @ masks), mass)
    score, clean = sample.score, pd.Series(means[:, 0])
    below, above = board["score"] - board["score_low"], board["score_high"] - board["score"]
    tables = []
    for part, kind in enumerate(kinds, 1):
        on_flawed = sample.restrict(masks[:, part]).score_intervals()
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
    return WeightedFacts(weighting=sample.mix.name).onto(pd.concat(tables, ignore_index=True))


def _span(sample: Sample) -> Bounds:
    """The ends of the scale. Without any, the range of the scores stands in."""
    values = sample.scores.values
    return sample.scale.ends or (float(np.nanmin(values)), float(np.nanmax(values)))


def flaw_limits(sample: Sample, pairs: Pairs) -> pd.DataFrame:
    """For each pair, the fewest items that would erase the lead.

    A leaked item is one on which `model_a` would otherwise have scored worst. A removed item
    leaves the other items' weights as they are.
    """
    scores = sample.scores
    if not scores.has_items:
        return skipped(LIMIT_COLUMNS, "Counting the items behind a lead needs an `item` column.")
    leads = TaskGaps.of(sample, *pairs).leader_first()
    a, b, gap, n = leads.a, leads.b, leads.gap, leads.counts.sum(axis=1)
    leaked = np.rint(gap * n / np.ptp(scores.marks))  # enough if every right answer counts alike
    removed = leaked.copy()
    if not sample.exact:
        per_item, span = divide(leads.weights, leads.counts, 0), _span(sample)
        for block in blocks(len(a), len(scores.items)):
            weights, own = per_item[block][:, scores.task_of], scores.values[a[block]]
            difference = own - scores.values[b[block]]
            bottom, _ = item_range(scores, span, a[block])
            at_stake = np.where(np.isnan(difference), np.nan, own - bottom)
            removed[block] = _fewest(weights * difference, gap[block])
            leaked[block] = _fewest(weights * at_stake, gap[block])
        leaked[np.isnan(gap)] = removed[np.isnan(gap)] = np.nan
    return scores.pair_keys(a, b).assign(
        gap=gap, leaked_items=leaked, removed_items=removed, leaked_fraction=divide(leaked, n)
    )


def _fewest(parts: np.ndarray, total: np.ndarray) -> np.ndarray:
    """How many of each row's largest parts it takes to reach its total."""
    reached = -np.cumsum(np.sort(-np.fmax(parts, 0), axis=1), axis=1)
    return (reached < total[:, None] * (1 - ROUNDING)).sum(axis=1) + (total > 0)


def clean_bounds(score: np.ndarray, fraction: float, end: float, span: Bounds) -> np.ndarray:
    """Proposition 4 solved for the sound items' score, if the flawed ones all scored `end`."""
    return np.clip((score - fraction * end) / (1 - fraction), *span)


def flaw_bounds(sample: Sample, fractions: Sequence[float]) -> pd.DataFrame:
    """A row per model and fraction: its score on sound items, whichever items the flawed ones are.

    `bound_*` take the measured score as given, and `clean_*` add its sampling error.
    """
    span, found = _span(sample), sample.score_intervals()
    return pd.concat(
        [
            sample.scores.keys.assign(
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
