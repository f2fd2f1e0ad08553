"""A judge's scores, corrected by human labels on a random part of the items.

This is PPI++ (Angelopoulos, Duchi and Zrnic 2023, arXiv:2311.01453). The estimate is `trust` times
the judge's mean over all items, plus the mean of `human - trust * judge` over the labelled ones.
"""

from dataclasses import replace

import numpy as np

from evalclaims.data.arrays import divide, task_means
from evalclaims.data.matrix import Scores
from evalclaims.stats.linearised import Linearised, Method
from evalclaims.stats.selection import looks_selected
from evalclaims.stats.weights import Mix, item_weights

# A mean and a slope are fitted, so fewer labels than this show no spread.
LEAST_LABELS = 3
NO_LABELS = f"A corrected score needs {LEAST_LABELS} or more human labels."
NOT_RANDOM = "The items with a human label do not look like a random sample."


def with_trust(scores: Scores) -> Scores:
    """Tune on all the items, so that a subset of them, such as a task, need not."""
    assert scores.labels is not None
    judge, human = scores.labels.judge, scores.labels.human
    labelled = ~np.isnan(human)
    each_task = _each_task(scores, labelled)
    n, size = labelled.sum(axis=1), (~np.isnan(judge)).sum(axis=1)

    def centred(values: np.ndarray) -> np.ndarray:
        overall = task_means(values, scores.starts[:1])[0]
        by_task = task_means(values, scores.starts)[0][:, scores.task_of]
        return values - np.where(each_task[:, None], by_task, overall)

    products = centred(human) * centred(np.where(labelled, judge, np.nan))
    covariance = divide(np.nansum(products, axis=1), n, 0)
    variance = divide(np.nansum(centred(judge) ** 2, axis=1), size - 1, 0)
    slope = divide(covariance, np.where(variance > 1e-24, variance, 0), 0)
    trust = np.clip(slope, 0, divide(size, size - n, 0))
    return replace(
        scores, labels=replace(scores.labels, trust=trust, selected=looks_selected(scores))
    )


def _linearise(scores: Scores, mix: Mix) -> Linearised:
    labels = scores.labels
    assert labels is not None and labels.trust is not None and labels.selected is not None
    judge, human = labels.judge, labels.human
    labelled = ~np.isnan(human)
    each_task, predicted = _each_task(scores, labelled), labels.trust[:, None] * judge
    residual = np.nan_to_num(human - predicted)
    weights = item_weights(replace(scores, values=judge), mix)

    def totals(values: np.ndarray) -> np.ndarray:
        """For each item, the sum over its task, or else over all tasks."""
        sums = np.add.reduceat(values, scores.starts, axis=1, dtype=float)
        return np.where(each_task[:, None], sums[:, scores.task_of], sums.sum(axis=1)[:, None])

    in_sample = totals(weights * labelled)
    leverage = labelled * divide(totals(weights), in_sample, 0)
    overall = (weights * leverage * residual).sum(axis=1, keepdims=True)
    by_task, in_all = _labelled_units(scores, labelled), _units(scores, labelled)
    units = np.where(each_task[:, None], by_task[:, scores.task_of], in_all[:, None])
    # Any centre gives the same estimate. One cluster's own mean would hide its error.
    centre = np.where(units > 1, divide(totals(weights * residual), in_sample, 0), overall)
    # Residuals around a fitted mean and slope are too small, by a known factor.
    fitted = 1 + np.where(each_task, np.maximum((by_task > 1).sum(axis=1), 1), 1)
    free = np.maximum(in_all - fitted, 1)[:, None]
    inflation = np.sqrt(divide(units * (free + 1), (units - 1) * free, 1).clip(1))
    spread = labelled * (1 + (leverage - 1) * inflation) * (residual - centre)
    enough = labelled.sum(axis=1) >= LEAST_LABELS
    return Linearised(
        values=np.where(enough[:, None], predicted + centre + spread, np.nan),
        leverage=leverage,
        observed=human if labels.binary else np.hstack([human, judge]),
        largest_error=(labelled * np.abs(residual - centre)).max(axis=1, initial=0),
        # A right-or-wrong item that is misjudged is off by the whole scale.
        errors=(labelled & (human != judge)).sum(axis=1) * (not labels.binary),
        fitted=fitted,
        doubts=np.select([~enough, labels.selected], [NO_LABELS, NOT_RANDOM], ""),
        each_task=each_task,
        method=PREDICTION_POWERED,
    )


def _each_task(scores: Scores, labelled: np.ndarray) -> np.ndarray:
    """A mask of the systems with enough labels to correct each task by its own."""
    assert scores.labels is not None
    tested = task_means(scores.labels.judge, scores.starts)[1] > 0
    by_task = np.add.reduceat(labelled, scores.starts, axis=1, dtype=float)
    return np.all((by_task >= 2) | ~tested, axis=1)


def _units(scores: Scores, labelled: np.ndarray) -> np.ndarray:
    """How many clusters, or else items, of each system have a label."""
    return np.array([len(np.unique(scores.cluster_of[row])) for row in labelled])


def _labelled_units(scores: Scores, labelled: np.ndarray) -> np.ndarray:
    """The same for each system and task."""
    clusters, tasks = scores.cluster_of.max(initial=0) + 1, len(scores.starts)
    cell = scores.task_of * clusters + scores.cluster_of
    return np.array(
        [np.bincount(np.unique(cell[row]) // clusters, minlength=tasks) for row in labelled]
    )


PREDICTION_POWERED = Method(
    _linearise,
    name="corrected by human labels",
    units="human labels",
    fewest=30,
    also_random="which of them people labelled",
    by_task_needs="two human labels in every task",
)
