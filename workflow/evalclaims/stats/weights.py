"""Weightings, and the weighted scores and coverage that follow from one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from evalclaims.data.arrays import blocks, divide, task_means
from evalclaims.data.matrix import Scores, score_matrix
from evalclaims.errors import InputError, require_known

Weighting = str | Mapping[str, float] | None


@dataclass(frozen=True)
class Mix:
    """The weight of each task in a benchmark's score."""

    name: str  # item, task, group or custom
    weights: np.ndarray  # (tasks,), sums to 1
    pooled: bool  # all items form one sample, so a model's weights follow the items it has

    def shares(self, counts: np.ndarray) -> np.ndarray:
        """Task weights for rows with these (..., tasks) counts of items; NaN if a row has none."""
        raw = counts if self.pooled else self.weights * (counts > 0)
        return divide(raw, raw.sum(axis=-1, keepdims=True))


def task_mix(scores: Scores, weighting: Weighting = None) -> Mix:
    """Resolve a weighting. Tasks share their group's weight equally."""
    groups = scores.tasks["group"]
    within = 1 / groups.map(groups.value_counts()).to_numpy(float)
    if weighting is None:
        weighting = "item" if scores.has_items else "group" if "group" in scores.items else "task"
    if isinstance(weighting, Mapping | pd.Series):
        name, raw = "custom", _custom_weights(scores.tasks, within, dict(weighting))
    else:
        require_known(weighting, ("item", "task", "group"), "weighting", "weighting")
        name = weighting
        raw = _sizes(scores) if name == "item" else within if name == "group" else within**0
    return Mix(name, raw / raw.sum(), pooled=name == "item" and scores.has_items)


def weighted_matrix(
    results: pd.DataFrame | Scores,
    weighting: Weighting | Mix = None,
    split: str | None = None,
    above_chance: bool = False,
) -> tuple[Scores, Mix]:
    """The items that have weight, and their mix: where every analysis of uncertainty starts."""
    scores = score_matrix(results, split)
    mix = weighting if isinstance(weighting, Mix) else task_mix(scores, weighting)
    if not mix.weights.all():
        scores, mix = restrict(scores, mix, mix.weights[scores.task_of] > 0)
    return _above_chance(scores) if above_chance else scores, mix


def restrict(scores: Scores, mix: Mix, items: np.ndarray) -> tuple[Scores, Mix]:
    """Keep a mask of items, with their weights in the same proportions."""
    share = np.bincount(scores.task_of, items) / np.bincount(scores.task_of)
    weights = (mix.weights * share)[share > 0]
    return scores.take(items=items), replace(mix, weights=divide(weights, weights.sum()))


def _above_chance(scores: Scores) -> Scores:
    """Rescale each task so that guessing scores 0 and perfection 1, and floor its mean at 0."""
    choices = scores.items.reindex(columns=["n_choices"])["n_choices"].to_numpy(float)
    if not (choices >= 2).all() or (scores.values > 1).any() or (scores.values < 0).any():
        raise InputError(
            "it needs scores from 0 to 1, and an `n_choices` of 2 or more on every item",
            "Add the column, state the `scale`, or turn it off",
            place="above_chance",
        )
    chance = (np.bincount(scores.task_of, 1 / choices) / np.bincount(scores.task_of))[
        scores.task_of
    ]
    lift = np.maximum(-task_means((scores.values - chance) / (1 - chance), scores.starts)[0], 0)

    def rescaled(values: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return (values - chance[columns]) / (1 - chance[columns]) + lift[:, scores.task_of[columns]]

    known = task_errors(scores)
    return replace(
        scores,
        values=rescaled(scores.values, slice(None)),
        runs=tuple(replace(run, values=rescaled(run.values, run.columns)) for run in scores.runs),
        stderr=None if known is None else known[0] / (1 - chance),
        n=None if known is None else known[1],
        binary=False,
        scale=(float((-chance / (1 - chance)).min()), 1.0),
        lift=lift,
    )


def task_errors(scores: Scores) -> tuple[np.ndarray, np.ndarray] | None:
    """Task-level standard errors and numbers of items, each inferred from the other if need be.

    Inference takes a score from 0 to 1 for a share of items, whose variance no other mean of such
    scores exceeds.
    """
    if scores.n is None and scores.stderr is None:
        return None
    unknown = np.full(scores.values.shape, np.nan)
    n = unknown if scores.n is None else np.where(scores.n > 0, scores.n, np.nan)
    stderr = unknown if scores.stderr is None else scores.stderr
    if scores.scale or not ((scores.values < 0) | (scores.values > 1)).any():
        spread = np.maximum(scores.values * (1 - scores.values), 0)
        # One item shows no spread, so it gets the largest there can be.
        variance = np.where(n == 1, 0.25, divide(spread, np.maximum(n - 1, 0)))
        stderr = np.where(np.isnan(stderr), np.sqrt(variance), stderr)
        n = np.where(np.isnan(n), divide(spread, stderr**2) + 1, n)
    return stderr, n


def _sizes(scores: Scores) -> np.ndarray:
    if scores.has_items:
        return np.bincount(scores.task_of).astype(float)
    if scores.n is None or np.isnan(scores.n).all(axis=0).any():
        raise InputError(
            "weighting by item needs items, or each task's number of items",
            "Add an `item` or `n` column, or weight by task",
            place="weighting",
        )
    return np.nanmax(scores.n, axis=0)


def _custom_weights(
    tasks: pd.DataFrame, within: np.ndarray, weighting: Mapping[str, float]
) -> np.ndarray:
    raw = np.zeros(len(tasks))
    for name, weight in weighting.items():
        members = task_members(tasks, str(name), "weighting")
        if not isinstance(weight, Real) or not 0 <= float(weight) < np.inf:
            raise InputError(
                f"the weight of {name!r} is {weight!r}",
                "Use a number of 0 or more",
                place="weighting",
            )
        raw[members] += weight * within[members] / within[members].sum()
    if not raw.any():
        raise InputError("no task has weight", "Give one a weight above 0", place="weighting")
    return raw


def task_members(tasks: pd.DataFrame, name: str, place: str) -> np.ndarray:
    """A mask of the tasks that a name stands for: a group, or else one task."""
    require_known(name, pd.unique(tasks[["group", "task"]].values.ravel()), "task or group", place)
    in_group = (tasks["group"] == name).to_numpy()
    return in_group if in_group.any() else (tasks["task"] == name).to_numpy()


def weighted_scores(scores: Scores, mix: Mix) -> np.ndarray:
    """Each system's score over the items it has."""
    means, counts = scores.by_task
    return (means * mix.shares(counts)).sum(axis=1)


def item_weights(scores: Scores, mix: Mix, rows: slice = slice(None)) -> np.ndarray:
    """The (systems, items) weight of each item in each system's score; 0 where it is missing."""
    counts = scores.by_task[1][rows]
    lengths = np.diff(scores.starts, append=len(scores.items))
    weights = np.repeat(divide(mix.shares(counts), counts, 0), lengths, axis=1)
    weights[np.isnan(scores.values[rows])] = 0
    return weights


def by_rows(
    scores: Scores, mix: Mix, work: Callable[[slice, np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """`work(rows, weights, values)` on a few systems at a time, with 0 for a missing value."""
    return np.concatenate(
        [
            work(rows, item_weights(scores, mix, rows), np.nan_to_num(scores.values[rows]))
            for rows in blocks(*scores.values.shape)
        ]
    )


def coverage(scores: Scores, mix: Mix) -> np.ndarray:
    """The share of the benchmark's weight on which each system has a score."""
    _, counts = scores.earned
    return np.round(counts / np.bincount(scores.task_of) @ mix.weights, 12)


def rankable(scores: Scores, mix: Mix, min_coverage: float) -> np.ndarray:
    """A mask of the systems that cover enough of the benchmark to be ranked."""
    covered = coverage(scores, mix)
    return (covered >= min_coverage) & (covered > 0)
