"""The troubles that a claim must survive. One overturns it by taking its estimate to the line."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from evalclaims.analyses.flawed_items.flaws import clean_bounds, score_span
from evalclaims.analyses.label_noise.flips import CRITICAL_CHANCE, flip_chances
from evalclaims.analyses.pipelines.grid import UNNAMED
from evalclaims.analyses.task_mix.tipping import crossfit_gaps, lead, task_gaps, worst_gap
from evalclaims.claims.evidence import Evidence
from evalclaims.claims.subjects import shared_pipelines
from evalclaims.config.claim import Tolerances
from evalclaims.data.arrays import task_means
from evalclaims.data.matrix import Scores
from evalclaims.data.table import system_names
from evalclaims.stats.weights import Mix, item_weights, restrict, task_mix, weighted_scores

FLIPS, MIX, LEAK, FLAGGED, MISSING, PIPELINE = (
    "label flips",
    "task mix",
    "unflagged flaws",
    "flagged flaws",
    "missing items",
    "another pipeline",
)
_PAIR = np.array([0]), np.array([1])


@dataclass(frozen=True)
class Check:
    name: str
    overturns: bool | None  # None if it could not be made
    outcome: str  # what it does to the claim, or what it needs
    trouble: str = ""  # what the claim survives
    numbers: dict[str, float] = field(default_factory=dict)


def _worst_mix(pair: Scores, mix: Mix, factor: float, seed: int) -> tuple[float, str]:
    """The first row's lead under the worst weights, and how they were found."""
    if pair.has_items:
        return crossfit_gaps(pair, mix, _PAIR, factor, seed)[0], "cross-fitted"
    gaps, counts = task_gaps(pair.values, pair.starts, *_PAIR)
    return worst_gap(mix.shares(counts), gaps, factor)[0], "on these scores, which overstates it"


def _gap(pair: Scores, mix: Mix) -> float:
    gaps, counts = task_gaps(pair.values, pair.starts, *_PAIR)
    return lead(mix.shares(counts), gaps)[0]


def shared_checks(
    pair: Scores, evidence: Evidence, tolerances: Tolerances, line: float, sign: int, what: str
) -> list[Check]:
    """Task mix and flagged flaws, for a pair whose gap is `sign` times the distance from `line`."""
    mix, factor = evidence.standings.mix, tolerances.task_mix

    def overturns(gap: float) -> bool:
        # A tie is no lead, but a score on the line meets the threshold.
        return bool(gap <= 0 if what == "gap" else gap < 0)

    checks = [
        Check(MIX, None, "it needs several tasks"),
        Check(FLAGGED, None, "no item has a `flaw`"),
    ]
    if factor == 1:
        checks[0] = Check(MIX, None, "its tolerance is a factor of 1")
    elif len(mix.weights) > 1:
        gap, how = _worst_mix(pair, mix, factor, evidence.seed)
        trouble, value = f"task weights changed by a factor of {factor:g}", line + sign * gap
        outcome = f"{trouble} bring the {what} to {value:.3g} ({how})"
        checks[0] = Check(MIX, overturns(gap), outcome, trouble, {"under_mix": value})
    if pair.flawed.any() and not pair.flawed.all():
        gap = _gap(*restrict(pair, mix, ~pair.flawed))
        value = line + sign * gap
        outcome = f"on the sound items alone the {what} is {value:.3g}"
        trouble = "dropping the flagged items"
        checks[1] = Check(FLAGGED, overturns(gap), outcome, trouble, {"on_sound_items": value})
    return checks


def _no_flips(evidence: Evidence) -> Check:
    needs = "raw scores" if evidence.above_chance else "right-or-wrong items"
    return Check(FLIPS, None, f"it needs {needs}")


def lead_checks(evidence: Evidence, a: int, b: int, tolerances: Tolerances) -> list[Check]:
    """The checks of the claim that system `a` beats system `b`."""
    scores, mix = evidence.standings.scores, evidence.standings.mix
    pair, eta, fraction = (
        scores.take(np.array([a, b])),
        tolerances.label_flips,
        tolerances.flawed_fraction,
    )
    gap, flips = _gap(pair, mix), _no_flips(evidence)
    if evidence.channel:
        raw = evidence.raw
        found = flip_chances(
            raw,
            task_mix(raw, evidence.weighting),
            evidence.channel,
            (np.array([a]), np.array([b])),
            [eta],
        )
        chance, trouble = found["p_flip"].item(), f"{_percent(eta)} more label flips"
        outcome = f"{trouble} would erase the lead with a chance of {chance:.0%}"
        flips = Check(FLIPS, bool(chance >= CRITICAL_CHANCE), outcome, trouble, {"p_flip": chance})
    leak = Check(LEAK, None, "it needs scores on a bounded scale")
    if span := score_span(scores):
        left = gap - fraction * (span[1] - span[0])
        trouble = f"{_percent(fraction)} of items being leaked"
        leak = Check(
            LEAK,
            bool(left <= 0),
            f"{trouble} could explain the lead",
            trouble,
            {"under_leak": left},
        )
    checks = [flips, leak, *shared_checks(pair, evidence, tolerances, 0, 1, "gap")]
    first, second = evidence.board.iloc[a], evidence.board.iloc[b]
    if pd.isna(first["rank"]) or pd.isna(second["rank"]):
        checks.append(missing_check(first.bound_low, second.bound_high))
    if first["model"] != second["model"]:
        rows = (_ranked_rows(evidence, system["model"]) for system in (first, second))
        others = [both for both in shared_pipelines(scores, *rows) if both != (a, b)]
        ours, theirs = np.array(others, int).reshape(-1, 2).T
        gaps = task_means(scores.values[ours] - scores.values[theirs], scores.starts)
        checks.append(_pipeline_check(evidence, tolerances, ours, gaps, None, 1))
    return checks


def missing_check(lowest: float, rivals_highest: float) -> Check:
    left = lowest - rivals_highest
    outcome, trouble = "the missing items could reverse it", "any scores on the missing items"
    return Check(MISSING, not left > 0, outcome, trouble, {"with_missing_items": left})


def _ranked_rows(evidence: Evidence, model: str) -> np.ndarray:
    return np.flatnonzero((evidence.board["model"] == model) & evidence.board["rank"].notna())


def _pipeline_check(
    evidence: Evidence,
    tolerances: Tolerances,
    rows: np.ndarray,
    by_task: tuple[np.ndarray, np.ndarray],
    threshold: float | None,
    sign: int,
) -> Check:
    """`by_task` holds means and counts under the pipelines of `rows`: gaps, if no threshold."""
    what, (means, counts), mix = (
        "gap" if threshold is None else "score",
        by_task,
        evidence.standings.mix,
    )
    if not tolerances.other_pipelines:
        return Check(PIPELINE, None, "`other_pipelines` is off")
    if not counts.any():
        return Check(PIPELINE, None, f"it needs another {'shared ' * (what == 'gap')}`pipeline`")
    values = sign * lead(mix.shares(counts), means)
    worst = int(np.nanargmin(values))
    value, name = values[worst], evidence.board["pipeline"].fillna(UNNAMED).iloc[rows[worst]]
    where = f"under the pipeline {name}"
    if evidence.by_task:
        least = np.where(counts > 0, sign * means, np.inf).min(axis=0)
        value = mix.shares(counts.max(axis=0)) @ np.where(np.isinf(least), 0, least)
        where = "under each task's least favourable pipeline"
    broken = value <= 0 if threshold is None else round(value - sign * threshold, 12) < 0
    trouble = f"{len(rows):,} other pipeline{'s' * (len(rows) > 1)}"
    outcome = f"{where} the {what} is {sign * value:.3g}"
    return Check(PIPELINE, bool(broken), outcome, trouble, {"under_pipeline": sign * value})


def score_checks(
    evidence: Evidence, row: int, threshold: float, at_least: bool, tolerances: Tolerances
) -> list[Check]:
    """The checks of the claim that a system scores at least, or at most, a threshold."""
    scores, sign = evidence.standings.scores, 1 if at_least else -1
    score, eta, fraction = (
        evidence.board["score"].iloc[row],
        tolerances.label_flips,
        tolerances.flawed_fraction,
    )

    def check(name: str, key: str, value: float, trouble: str, verb: str) -> Check:
        outcome = f"{trouble} {verb} bring the score to {value:.3g}"
        return Check(name, bool(sign * (value - threshold) < 0), outcome, trouble, {key: value})

    flips, leak = _no_flips(evidence), Check(LEAK, None, "it needs scores on a bounded scale")
    if evidence.channel:
        own = evidence.raw.take(np.array([row]))
        weights = item_weights(own, task_mix(evidence.raw, evidence.weighting))[0]
        value = (1 - eta) * score + eta * weights @ evidence.channel.mean[row]
        flips = check(FLIPS, "under_flips", value, f"{_percent(eta)} more label flips", "would")
    if span := score_span(scores):
        value = float(clean_bounds(score, fraction, span[at_least], span))
        leak = check(
            LEAK, "under_leak", value, f"{_percent(fraction)} of items being flawed", "could"
        )
    # The threshold takes the place of a rival that scores the same on every item.
    pair = scores.take(np.array([row, row]))
    values = np.array([pair.values[0], np.full(len(pair.items), threshold)])[::sign]
    against = replace(pair, values=values, runs=())
    rows = _ranked_rows(evidence, evidence.board["model"].iloc[row])
    rows, (means, counts) = rows[rows != row], scores.by_task
    return [
        *(flips, leak, *shared_checks(against, evidence, tolerances, threshold, sign, "score")),
        _pipeline_check(evidence, tolerances, rows, (means[rows], counts[rows]), threshold, sign),
    ]


def contamination_needed(evidence: Evidence, row: int, threshold: float) -> float:
    """The share of training items in the test at which Proposition 4 gives the threshold."""
    train, found = evidence.observed.train, evidence.board.iloc[row]
    if evidence.above_chance or train is None:
        return np.nan
    on_train = weighted_scores(train, task_mix(train))[system_names(train.systems) == found["name"]]
    if len(on_train) == 0 or not found.score < threshold <= on_train[0]:
        return np.nan
    return (threshold - found.score) / (on_train[0] - found.score)


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
