"""Scores above chance."""

from dataclasses import replace

import numpy as np

from evalclaims.data.arrays import task_means
from evalclaims.data.matrix import Scores
from evalclaims.errors import InputError
from evalclaims.stats.estimates import task_errors
from evalclaims.stats.scale import Scale


def above_chance_scores(scores: Scores, scale: Scale) -> tuple[Scores, Scale]:
    """Rescale each task so that guessing scores 0 and perfection 1, and floor its mean at 0."""
    choices = scores.items.reindex(columns=["n_choices"])["n_choices"].to_numpy(float)
    if not (choices >= 2).all() or (scores.values > 1).any() or (scores.values < 0).any():
        raise InputError(
            "it needs scores from 0 to 1, and an `n_choices` of 2 or more on every item",
            "Add the column, state the `scale`, or turn it off",
            place="above_chance",
        )
    task_of = scores.task_of
    chance = (np.bincount(task_of, 1 / choices) / np.bincount(task_of))[task_of]
    lift = np.maximum(-task_means((scores.values - chance) / (1 - chance), scores.starts)[0], 0)

    def rescaled(values: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        return (values - chance[columns]) / (1 - chance[columns]) + lift[:, task_of[columns]]

    errors = task_errors(scores, scale)
    scores = replace(
        scores,
        values=rescaled(scores.values, slice(None)),
        runs=tuple(replace(run, values=rescaled(run.values, run.columns)) for run in scores.runs),
        stderr=None if errors is None else errors[0] / (1 - chance),
        n=None if errors is None else errors[1],
        binary=False,
        lift=lift,
    )
    worst = float((-chance / (1 - chance)).min())
    return scores, Scale((worst, 1.0), True, "above chance: guessing scores 0, and perfection 1")
