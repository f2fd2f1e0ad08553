"""A contrast under the worst change of task weights, with limits. See docs/methods.md."""

from dataclasses import replace

import numpy as np

from evalclaims.analyses.task_mix.tipping import crossfit_gaps
from evalclaims.claims.contrast import PAIR, Contrast, Slack, Tails


def weightings(contrast: Contrast, factor: float) -> np.ndarray:
    """The (tasks + 1, tasks) weightings that raise the weakest k tasks and lower the others."""
    slack, weights = contrast.by_task
    # Tasks that tie are taken lightest first, so that their names decide nothing.
    place = np.argsort(np.lexsort((weights, np.round(slack, 12))))
    raised = place < np.arange(len(place) + 1)[:, None]
    scaled = weights * np.where(raised, factor, 1 / factor)
    return scaled / scaled.sum(axis=1, keepdims=True)


def scan(contrast: Contrast, factor: float, tails: Tails) -> Slack:
    """The slack under each of `weightings`, as arrays."""
    each = [contrast.reweighted(row).slack(tails) for row in weightings(contrast, factor)]
    return Slack(*np.transpose(each))


def survives(contrast: Contrast, factor: float, tail: float) -> bool:
    """Whether every lower limit clears the line, which needs no adjustment for their number."""
    return bool(np.min(scan(contrast, factor, Tails(tail, tail)).low) > 0)


def under_worst_mix(contrast: Contrast, factor: float, tails: Tails) -> Slack:
    """The slack under the worst weights within `factor` of the benchmark's.

    Weights picked for looking worst on these items look worse than they are. So the upper limit
    uses weights picked on other items, or else allows for every weighting that could be picked.
    """
    scores = contrast.measured.scores
    if scores.has_items and not scores.runs:
        each, held_out = scan(contrast, factor, tails), _crossfit(contrast, factor)
        return Slack(held_out, np.min(each.low), held_out + np.max(each.high - each.estimate))
    each = scan(contrast, factor, Tails(tails.low, tails.high * 0.5 ** len(scores.tasks)))
    return Slack(np.min(each.estimate), np.min(each.low), np.fmin.reduce(each.high))


def _crossfit(contrast: Contrast, factor: float) -> float:
    sample = contrast.measured
    values = sample.scores.values
    slack = contrast.sign * (
        (values[0] - values[1] if contrast.is_gap else values[0]) - contrast.line
    )
    against_zero = replace(sample.scores, values=np.array([slack, np.zeros_like(slack)]))
    return float(crossfit_gaps(replace(sample, scores=against_zero), PAIR, factor)[0])
