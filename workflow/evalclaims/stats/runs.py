"""Training runs: each one's score, and the variance between them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from evalclaims.data.arrays import divide, task_means
from evalclaims.data.matrix import Scores
from evalclaims.stats.estimates import Estimate
from evalclaims.stats.weights import Mix, item_weights, weighted_scores


def run_scores(scores: Scores, mix: Mix) -> np.ndarray:
    """The (runs, systems) score of each fitted model; NaN where a method lacks that run.

    A run that lacks a task is taken to be as far from its method there as on its other tasks.
    """
    table, (usual, sizes), overall = [], scores.by_task, weighted_scores(scores, mix)
    for run in scores.runs:
        values = np.full(scores.values.shape, np.nan)
        values[:, run.columns] = run.values
        means, counts = task_means(values, scores.starts)
        lacking = overall - (usual * mix.shares(sizes * (counts > 0))).sum(axis=1)
        table.append((means * mix.shares(counts)).sum(axis=1) + lacking)
    return np.array(table)


def run_concentration(scores: Scores, mix: Mix) -> np.ndarray:
    """The sum of the squared weights of a system's runs: 1 / runs, if they are equal in size."""
    tested = np.zeros(scores.values.shape)
    for run in scores.runs:
        tested[:, run.columns] += ~np.isnan(run.values)
    each = divide(item_weights(scores, mix), tested, 0)
    weights = [(each[:, run.columns] * ~np.isnan(run.values)).sum(axis=1) for run in scores.runs]
    return np.square(weights).sum(axis=0)


def with_training(
    estimate: Estimate, samples: list[tuple[np.ndarray, np.ndarray]], redrawn: bool
) -> Estimate:
    """Add the variance between training runs. With one run of a method it is unknown: NaN."""
    between, counts = np.zeros(len(estimate.mean)), []
    for runs, concentration in samples:
        counts.append((~np.isnan(runs)).sum(axis=0))
        share = np.maximum(concentration, divide(1.0, counts[-1]))
        between += pd.DataFrame(runs).var().to_numpy() * share
    df = np.min(counts, axis=0) - 1.0
    df[df < 1] = np.nan
    if redrawn:
        # The runs' spread already holds the items' sampling error.
        return replace(estimate, variance=np.maximum(between, estimate.variance), df=df)
    # The runs' degrees of freedom serve for the sum: weighing them by a variance estimated from
    # so few runs would trust it most when it is too small.
    variance = np.nan_to_num(estimate.variance) + between
    return replace(estimate, variance=variance, df=np.where(estimate.df < df, estimate.df, df))
