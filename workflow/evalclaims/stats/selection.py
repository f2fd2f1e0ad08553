"""Whether the items with a human label look like a random sample of each task."""

import numpy as np
from scipy import special

from evalclaims.data.arrays import divide, task_means
from evalclaims.data.matrix import Scores

# The chance of doubting a system whose labels are random. It is low, since there are many systems.
FALSE_ALARM = 0.001


def looks_selected(scores: Scores) -> np.ndarray:
    """A mask of the systems whose labels follow the judge's score, or leave out a part."""
    assert scores.labels is not None
    judge, labelled = scores.labels.judge, ~np.isnan(scores.labels.human)
    given = np.where(np.isnan(judge), np.nan, labelled)
    p_values = [_p_follows(scores, given, judge), _p_bare_task(scores, given)]
    return np.min(p_values, axis=0) < FALSE_ALARM / len(p_values)


def _p_follows(scores: Scores, labelled: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A bound on the chance of so strong a link within tasks, by Bernstein's inequality."""
    rate = task_means(labelled, scores.starts)[0][:, scores.task_of]
    centred = np.nan_to_num(values - task_means(values, scores.starts)[0][:, scores.task_of])
    link = np.abs(np.nansum(labelled * centred, axis=1))
    terms = np.sqrt(rate * (1 - rate)) * centred
    # People may have been given items, or whole clusters.
    by_cluster = np.array([(np.bincount(scores.cluster_of, row) ** 2).sum() for row in terms])
    variance = np.maximum((terms**2).sum(axis=1), by_cluster)
    largest = np.abs(centred).max(axis=1)
    exponent = divide(link**2, 2 * (variance + largest * link / 3), 0)
    return 2 * np.exp(-exponent)


def _p_bare_task(scores: Scores, labelled: np.ndarray) -> np.ndarray:
    """A bound on the chance that random labels would favour some tasks as much as these do.

    It applies where some task has too few labels to be corrected by itself.
    """
    rates, sizes = task_means(labelled, scores.starts)
    counts = np.rint(rates * sizes)
    bare = (counts < 2) & (sizes > 0)
    units = np.array([len(np.unique(scores.cluster_of[row == 1])) for row in labelled])
    # The divergence of the labels' shares from the items', over the bare tasks and the others.
    seen = divide((counts * bare).sum(axis=1), counts.sum(axis=1), 0)
    due = divide((sizes * bare).sum(axis=1), sizes.sum(axis=1), 0)
    divergence = special.rel_entr(seen, due) + special.rel_entr(1 - seen, 1 - due)
    # Any so many of the tasks could have been the bare ones.
    ways = special.binom((sizes > 0).sum(axis=1), bare.sum(axis=1))
    return np.exp(np.minimum(np.log(ways) - units * np.nan_to_num(divergence, posinf=0), 0))
