"""When an interval cannot be relied on, and the note that says so."""

from dataclasses import replace

import numpy as np
import pandas as pd

from evalclaims.data.matrix import Scores
from evalclaims.stats import intervals
from evalclaims.stats.estimates import Estimate, known_errors
from evalclaims.stats.gaps import Gaps, scale_of


def too_few(scores: Scores, estimate: Estimate, exact: bool) -> np.ndarray:
    """A mask of the systems whose score interval may be too narrow."""
    return _small_sample(scores, estimate, exact) | _blind(scores) | _near_an_end(scores, estimate)


def too_few_shared(scores: Scores, gaps: Gaps) -> np.ndarray:
    """The same for pairs."""
    blind = _blind(scores)
    few = _small_sample(scores, gaps.estimate, gaps.only_b is not None)
    return few | blind[gaps.a] | blind[gaps.b]


def _small_sample(scores: Scores, estimate: Estimate, exact: bool) -> np.ndarray:
    if exact:
        return np.zeros(len(estimate.mean), bool)
    bounded = scale_of(scores) is not None
    if not scores.runs:
        return intervals.too_few(estimate, bounded) | np.isnan(estimate.variance)
    few = ~(estimate.df >= 4)
    if bounded or not scores.has_items:
        return few
    return few | intervals.too_few(replace(estimate, df=np.maximum(estimate.n - 1, 0.5)), False)


def _blind(scores: Scores) -> np.ndarray:
    """A stated error of 0 says nothing of a sample, unless its size and the scale are known."""
    errors = known_errors(scores)
    if errors is None:
        return np.zeros(len(scores.values), bool)
    variance, n = errors
    return ((variance == 0) & (np.isnan(n) | (scale_of(scores) is None))).any(axis=1)


def _near_an_end(scores: Scores, estimate: Estimate) -> np.ndarray:
    """Stated errors hide skew, which is strong if the scores are percentages near 0 or 100."""
    if known_errors(scores) is None or scale_of(scores) is not None:
        return np.zeros(len(scores.values), bool)
    room = np.minimum(estimate.mean, 100 - estimate.mean)
    return (room >= 0) & (room < 5 * np.sqrt(estimate.variance))


def notes(scores: Scores, low: np.ndarray, few: np.ndarray) -> pd.Series:
    """Why an interval is missing or doubtful; empty where it is neither."""
    units = "clusters" if "cluster" in scores.items else "items"
    absent = f"No interval: it needs two or more {'training runs' if scores.runs else units}."
    if not scores.has_items:
        units = "items" if known_errors(scores) else "tasks"
    if not scores.has_items and not scores.runs:
        absent = "No interval: it needs `item`, or `n` or `stderr` on every task."
    if scores.runs:
        units = f"training runs or {units}"
    doubtful = np.where(few, f"Too few {units}: the interval may be too narrow.", "")
    return pd.Series(np.where(np.isnan(low), absent, doubtful), dtype="str")
