"""Each system's average over some tasks, as scored or above guessing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalclaims.errors import InputError, listing
from evalclaims.stats.covariance import own_variances
from evalclaims.stats.sampling import Sample
from evalclaims.stats.weights import task_mix

Tasks = frozenset[int]


@dataclass(frozen=True)
class Average:
    score: np.ndarray  # NaN for a system that lacks one of the tasks
    variance: np.ndarray  # the part of its sampling error that moves it among the others


def average_of(sample: Sample, tasks: Tasks) -> Average:
    """Under the sample's weights, or equal ones if it gives none of these tasks any."""
    chosen = np.isin(np.arange(len(sample.mix.weights)), list(tasks))
    weighed = chosen & (sample.mix.weights > 0)
    if not weighed.any():
        equal = replace(sample.mix, weights=chosen / chosen.sum())
        weighed, sample = chosen, replace(sample, mix=equal)
    part = sample.restrict(weighed[sample.scores.task_of])
    whole = (part.scores.by_task[1] > 0).all(axis=1) & part.ranked
    variance = np.full(len(whole), np.nan)
    if whole.any():
        variance[whole] = own_variances(part.take(whole))
    return Average(np.where(whole, np.round(part.score, 12), np.nan), variance)


def above_guessing(sample: Sample, parts: Sequence[str]) -> tuple[Sample, list[str]]:
    """The sample with equal weight on these tasks or groups and guessing at 0, and its notes.

    As on the Open LLM Leaderboard, an answer that is written freely cannot be guessed.
    """
    items, mix = sample.scores.items, task_mix(sample.scores, dict.fromkeys(parts, 1.0))
    counted = (mix.weights > 0)[sample.scores.task_of]
    choices = items.reindex(columns=["n_choices"])["n_choices"].astype(float).where(counted)
    if choices.isna().all():
        cause = "none of its tasks has `n_choices`, so the score of guessing is unknown"
        raise InputError(cause, "Add the column, or remove this setting", place="normalised")
    scores = replace(sample.scores, items=items.assign(n_choices=choices.fillna(np.inf)))
    try:
        rescaled = replace(sample, scores=scores, mix=mix).above_chance()
    except InputError as error:
        raise InputError(error.cause, error.remedy, place="normalised") from None
    notes = [f"The normalised average gives equal weight to {listing(parts)}."]
    if free := sorted(set(items["task"][counted & choices.isna()])):
        notes.append(f"It takes guessing to score 0 where `n_choices` is missing: {listing(free)}.")
    return rescaled, notes
