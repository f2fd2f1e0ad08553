"""Weighted means with the moments of their sampling error.

Tasks are strata, unless the weighting pools all items; clusters, where given, are the units.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from evalclaims.data.arrays import blocks, divide, task_means
from evalclaims.data.matrix import Scores
from evalclaims.stats.weights import Mix, item_weights, task_errors, weighted_scores


@dataclass(frozen=True)
class Estimate:
    """Arrays with an entry per system, or per pair. NaN marks what cannot be estimated."""

    mean: np.ndarray
    variance: np.ndarray
    third: np.ndarray  # third central moment, for skew
    heaviest: np.ndarray  # the largest weight of one unit
    typical: np.ndarray  # the sum of squared weights: 1 / Kish's effective number of units
    df: np.ndarray
    n: np.ndarray  # items

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(*(np.full(size, np.nan) for _ in fields(cls)))

    def fill(self, at: np.ndarray | slice, part: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[at] = getattr(part, field.name)

    def take(self, at: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[at] for field in fields(self)))


@dataclass(frozen=True)
class Design:
    """How the items were sampled. A cell is the part of one cluster that lies in one stratum."""

    mix: Mix
    starts: np.ndarray  # each stratum's first item
    cell_starts: np.ndarray  # and its first cell
    to_cells: sparse.csr_array | None  # (items, cells); None if each item is a unit
    to_units: sparse.csr_array | None  # (cells, clusters)
    bounded: bool

    def units(self, values: np.ndarray) -> int:
        return values.shape[1] if self.to_units is None else self.to_units.shape[1]


def design_of(scores: Scores, mix: Mix) -> Design:
    starts = scores.starts[:1] if mix.pooled else scores.starts
    bounded = scores.has_items and scores.bounds is not None
    if "cluster" not in scores.items:
        return Design(mix, starts, starts, None, None, bounded)
    cluster, names = pd.factorize(scores.items["cluster"])
    # An item in no cluster is a cluster of its own.
    cluster = np.where(cluster < 0, len(names) + np.arange(len(cluster)), cluster)
    stratum = np.searchsorted(starts, np.arange(len(cluster)), side="right") - 1
    cells, cell_of = np.unique(np.column_stack([stratum, cluster]), axis=0, return_inverse=True)
    cell_starts = np.flatnonzero(np.diff(cells[:, 0], prepend=-1))
    unit_of = pd.factorize(cells[:, 1])[0]
    return Design(mix, starts, cell_starts, _indicator(cell_of), _indicator(unit_of), bounded)


def _indicator(codes: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def sampled(values: np.ndarray, design: Design) -> tuple[Estimate, np.ndarray]:
    """Estimates for (rows, items) values, and each unit's (rows, units) influence on them.

    The variance is the sum of squared influences, with Bell and McCaffrey's (2002) correction for
    leverage. A unit alone in its stratum is compared with the overall mean, which errs wide.
    """
    missing = np.isnan(values)
    # Without gaps all rows share their weights, which are then computed once.
    sums, sizes = (
        (np.where(missing, 0, values), ~missing) if missing.any() else (values, ~missing[:1])
    )
    if design.to_cells is not None:
        sums, sizes = sums @ design.to_cells, sizes @ design.to_cells
    lengths = np.diff(design.cell_starts, append=sums.shape[1])

    def per_cell(per_stratum: np.ndarray) -> np.ndarray:
        return np.repeat(per_stratum, lengths, axis=1)

    counts = np.add.reduceat(sizes, design.cell_starts, axis=1, dtype=float)
    cells = np.add.reduceat(sizes > 0, design.cell_starts, axis=1, dtype=float)
    shares = design.mix.shares(counts)
    means = divide(np.add.reduceat(sums, design.cell_starts, axis=1), counts, 0)
    mean = (means * shares).sum(axis=1)
    alone = cells == 1
    per_item = per_cell(divide(shares, counts, 0))
    weight = per_item * sizes
    leverage: np.ndarray = np.where(
        per_cell(alone), weight, sizes * per_cell(divide(1.0, counts, 0))
    )
    slack = np.where(leverage > 1 - 1e-12, np.nan, 1 - leverage)
    influence = per_cell(np.where(alone, mean[:, None], means))
    influence *= -1.0 * sizes
    influence += sums
    influence *= per_item / np.sqrt(slack)
    inflation = weight / slack
    if design.to_units is not None:
        influence, weight = influence @ design.to_units, weight @ design.to_units
        inflation = inflation @ design.to_units
    units, typical = np.count_nonzero(weight, axis=1), (weight**2).sum(axis=1)
    # Satterthwaite's degrees of freedom. On a bounded scale the interval guards against heavy
    # units in its own way, so a plain count serves.
    df = divide(typical**2, (weight * weight * weight * inflation).sum(axis=1))
    if design.bounded:
        df = np.maximum(units - np.maximum((cells > 1).sum(axis=1), 1), df)
    squares = influence * influence
    moments = mean, squares.sum(axis=1), np.einsum("ij,ij->i", squares, influence)
    per_row = weight.max(axis=1), typical, df, counts.sum(axis=1)
    return Estimate(*moments, *(np.broadcast_to(x, mean.shape) for x in per_row)), influence


def stated(values: np.ndarray, variances: np.ndarray, n: np.ndarray, mix: Mix) -> Estimate:
    """Estimates for (rows, tasks) task-level values whose own errors are known."""
    given = ~np.isnan(values)
    weights = mix.shares(given)
    per_item = np.where(given & ~np.isnan(n), divide(weights, n, 0), 0)
    items = np.where(given, n, 0).sum(axis=1)
    parts = weights**2 * np.where(given, variances, 0)
    # Welch and Satterthwaite: the degrees of freedom are those of the tasks that dominate.
    noise = np.nansum(parts**2 / np.maximum(n - 1, 1), axis=1)
    df = np.fmin(items - given.sum(axis=1), divide(parts.sum(axis=1) ** 2, noise, np.inf))
    return Estimate(
        mean=(weights * np.where(given, values, 0)).sum(axis=1),
        variance=parts.sum(axis=1),
        third=np.zeros(len(values)),
        heaviest=per_item.max(axis=1),
        typical=(weights * per_item).sum(axis=1),
        df=np.maximum(df, 1),
        n=items,
    )


def known_errors(scores: Scores) -> tuple[np.ndarray, np.ndarray] | None:
    """Task-level variances and sizes, if some system has them on all its tasks."""
    errors = task_errors(scores)
    if errors is None:
        return None
    given = ~np.isnan(scores.values)
    complete = ~(given & np.isnan(errors[0])).any(axis=1) & given.any(axis=1)
    return (errors[0] ** 2, errors[1]) if complete.any() else None


def system_estimates(scores: Scores, mix: Mix) -> Estimate:
    """Each system's score over the items it has."""
    if errors := known_errors(scores):
        estimate = stated(scores.values, *errors, mix)
    else:
        design, estimate = design_of(scores, mix), Estimate.empty(len(scores.values))
        for rows in blocks(*scores.values.shape):
            estimate.fill(rows, sampled(scores.values[rows], design)[0])
    if not scores.runs:
        return estimate
    samples = [(run_scores(scores, mix), run_concentration(scores, mix))]
    return with_training(estimate, samples, scores.redrawn)


def own_variances(scores: Scores, mix: Mix) -> np.ndarray:
    """The part of each system's sampling variance that moves it among these systems."""
    count = len(scores.values)
    if scores.has_items and count > 1:
        # A hard item lowers every score alike.
        values = pd.DataFrame(scores.values)
        own = replace(scores, values=(values - values.mean()).to_numpy(), runs=())
        return system_estimates(own, mix).variance * count / (count - 1)
    return (
        system_estimates(scores, mix).variance if known_errors(scores) else np.full(count, np.nan)
    )


def error_covariance(scores: Scores, mix: Mix) -> np.ndarray | sparse.sparray:
    """The (systems, systems) covariance of the errors from sampling items and training runs.

    Stated errors count as independent.
    """
    if scores.has_items:
        design = design_of(scores, mix)
        influence = np.concatenate(
            [sampled(scores.values[rows], design)[1] for rows in blocks(*scores.values.shape)],
            dtype=np.float32,
        )
        items = (influence @ influence.T).astype(float)
    else:
        items = sparse.diags_array(own_variances(replace(scores, runs=()), mix), format="csr")
    if not scores.runs:
        return items
    runs = pd.DataFrame(run_scores(scores, mix))
    count = runs.count().to_numpy()
    between = divide(runs.cov().fillna(0).to_numpy(), np.sqrt(np.outer(count, count)), 0)
    # The spread of runs on redrawn items already holds the items' error.
    return between if scores.redrawn or np.isnan(items.diagonal()).any() else between + items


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
    return replace(estimate, variance=variance, df=np.fmin(estimate.df, df) + 0 * df)
