"""The gaps of many pairs with the moments of their error, each by the fastest route that fits."""

import numpy as np
import pandas as pd

from evalclaims.data.arrays import blocks
from evalclaims.stats.estimates import Design, Estimate, sampled, stated
from evalclaims.stats.kernels.complete import complete_pairs
from evalclaims.stats.kernels.exact import exact_pairs
from evalclaims.stats.kernels.ragged import ragged_pairs
from evalclaims.stats.runs import run_concentration, run_scores, with_training
from evalclaims.stats.sampling import Sample


def pair_estimates(
    sample: Sample, a: np.ndarray, b: np.ndarray
) -> tuple[Estimate, np.ndarray | None]:
    """Each system in `a` less its partner in `b`, on the items that both have.

    For an exact sample, also each pair's number of discordant items.
    """
    values = sample.scores.values
    if sample.exact:
        return exact_pairs(sample.scores, a, b)
    if sample.stated_errors:
        (variances, n), estimate = sample.stated_errors, Estimate.empty(len(a))
        # Scores alone do not show how two systems' errors are correlated. Taking them for
        # independent errs wide, since systems tend to find the same items hard.
        for block in blocks(len(a), values.shape[1]):
            i, j = a[block], b[block]
            errors = variances[i] + variances[j], np.fmin(n[i], n[j])
            estimate.fill(block, stated(values[i] - values[j], *errors, sample.mix))
    else:
        estimate = _sampled_pairs(values, sample.design, a, b)
    return _with_runs(estimate, sample, a, b) if sample.scores.runs else estimate, None


def _sampled_pairs(values: np.ndarray, design: Design, a: np.ndarray, b: np.ndarray) -> Estimate:
    """The same as `sampled(values[a] - values[b], design)`."""
    estimate = Estimate.empty(len(a))
    rest = complete_pairs(values, design, a, b, estimate)
    # Matrix products pay once each system is in many pairs, and strata are not tiny.
    dense = len(rest) > 4 * len(values) and values.shape[1] >= 8 * len(design.starts)
    if dense and design.to_cells is None:
        for block in blocks(len(rest), len(design.starts) // 16):
            at = rest[block]
            estimate.fill(at, ragged_pairs(values, design, a[at], b[at]))
    else:
        for block in blocks(len(rest), values.shape[1]):
            at = rest[block]
            estimate.fill(at, sampled(values[a[at]] - values[b[at]], design)[0])
    return estimate


def _with_runs(estimate: Estimate, sample: Sample, a: np.ndarray, b: np.ndarray) -> Estimate:
    scores = sample.scores
    runs, share = run_scores(scores, sample.mix), run_concentration(scores, sample.mix)
    # Runs with one name belong together if the data are redrawn for each, or if they are one
    # fitted model under two pipelines.
    model = pd.factorize(scores.systems["model"])[0]
    alike = (np.isnan(runs[:, a]) == np.isnan(runs[:, b])).all(axis=0)
    paired = scores.redrawn | ((model[a] == model[b]) & alike)
    # Paired runs are one sample of differences, beside which the second sample has no variance.
    first = runs[:, a] - np.where(paired, runs[:, b], 0)
    second = np.where(paired, np.where(np.isnan(first), np.nan, 0), runs[:, b])
    first_share = np.where(paired, np.maximum(share[a], share[b]), share[a])
    return with_training(estimate, [(first, first_share), (second, share[b])], scores.redrawn)
