"""The troubles that a claim must survive. One overturns it by taking its estimate to the line."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from evalclaims.analyses.flawed_items.flaws import clean_bounds
from evalclaims.analyses.label_noise.flips import CRITICAL_CHANCE, flip_chances
from evalclaims.analyses.pipelines.grid import UNNAMED
from evalclaims.analyses.task_mix.tipping import crossfit_gaps, worst_gap
from evalclaims.claims.systems import shared_pipelines
from evalclaims.config.claim import Tolerances
from evalclaims.evidence import Evidence
from evalclaims.stats.contrasts import TaskGaps, weighted_gap
from evalclaims.stats.label_flips import LabelFlips
from evalclaims.stats.sampling import Sample
from evalclaims.stats.weights import task_mix, weighted_scores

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


def _worst_mix(pair: Sample, factor: float) -> tuple[float, str]:
    """The first row's lead under the worst weights, and how they were found."""
    if pair.scores.has_items:
        return crossfit_gaps(pair, _PAIR, factor)[0], "cross-fitted"
    lead = TaskGaps.of(pair, *_PAIR)
    return worst_gap(lead.weights, lead.gaps, factor)[0], "on these scores, which overstates it"


def shared_checks(
    pair: Sample, tolerances: Tolerances, line: float, sign: int, what: str
) -> list[Check]:
    """Task mix and flagged flaws, for a pair whose gap is `sign` times the distance from `line`."""
    flawed, factor = pair.scores.flawed, tolerances.task_mix

    def overturns(gap: float) -> bool:
        # A tie is no lead, but a score on the line meets the threshold.
        return bool(gap <= 0 if what == "gap" else gap < 0)

    checks = [
        Check(MIX, None, "it needs several tasks"),
        Check(FLAGGED, None, "no item has a `flaw`"),
    ]
    if factor == 1:
        checks[0] = Check(MIX, None, "its tolerance is a factor of 1")
    elif len(pair.mix.weights) > 1:
        gap, how = _worst_mix(pair, factor)
        trouble, value = f"task weights changed by a factor of {factor:g}", line + sign * gap
        outcome = f"{trouble} bring the {what} to {value:.3g} ({how})"
        checks[0] = Check(MIX, overturns(gap), outcome, trouble, {"under_mix": value})
    if flawed.any() and not flawed.all():
        gap = TaskGaps.of(pair.restrict(~flawed), *_PAIR).gap[0]
        value = line + sign * gap
        outcome = f"on the sound items alone the {what} is {value:.3g}"
        trouble = "dropping the flagged items"
        checks[1] = Check(FLAGGED, overturns(gap), outcome, trouble, {"on_sound_items": value})
    return checks


def _label_flips(evidence: Evidence) -> LabelFlips | None:
    return None if evidence.settings.ranking.above_chance else evidence.label_flips


def _no_flips(evidence: Evidence) -> Check:
    needs = "raw scores" if evidence.settings.ranking.above_chance else "right-or-wrong items"
    return Check(FLIPS, None, f"it needs {needs}")


def lead_checks(evidence: Evidence, a: int, b: int, tolerances: Tolerances) -> list[Check]:
    """The checks of the claim that system `a` beats system `b`."""
    sample, board = evidence.sample, evidence.standings.by_system
    eta, fraction = tolerances.label_flips, tolerances.flawed_fraction
    pair = sample.take(np.array([a, b]))
    gap, flips = TaskGaps.of(pair, *_PAIR).gap[0], _no_flips(evidence)
    if label_flips := _label_flips(evidence):
        found = flip_chances(evidence.all_items, label_flips, (np.array([a]), np.array([b])), [eta])
        chance, trouble = found["p_flip"].item(), f"{_percent(eta)} more label flips"
        outcome = f"{trouble} would erase the lead with a chance of {chance:.0%}"
        flips = Check(FLIPS, bool(chance >= CRITICAL_CHANCE), outcome, trouble, {"p_flip": chance})
    leak = Check(LEAK, None, "it needs scores on a bounded scale")
    if span := sample.scale.ends:
        left = gap - fraction * (span[1] - span[0])
        trouble = f"{_percent(fraction)} of items being leaked"
        leak = Check(
            LEAK,
            bool(left <= 0),
            f"{trouble} could explain the lead",
            trouble,
            {"under_leak": left},
        )
    checks = [flips, leak, *shared_checks(pair, tolerances, 0, 1, "gap")]
    first, second = board.iloc[a], board.iloc[b]
    if pd.isna(first["rank"]) or pd.isna(second["rank"]):
        checks.append(missing_check(first.bound_low, second.bound_high))
    if first["model"] != second["model"]:
        rows = (_ranked_rows(board, system["model"]) for system in (first, second))
        others = [both for both in shared_pipelines(sample.scores, *rows) if both != (a, b)]
        ours, theirs = np.array(others, int).reshape(-1, 2).T
        gaps = TaskGaps.of(sample, ours, theirs)
        checks.append(
            _pipeline_check(evidence, tolerances, ours, (gaps.gaps, gaps.counts), None, 1)
        )
    return checks


def missing_check(lowest: float, rivals_highest: float) -> Check:
    left = lowest - rivals_highest
    outcome, trouble = "the missing items could reverse it", "any scores on the missing items"
    return Check(MISSING, not left > 0, outcome, trouble, {"with_missing_items": left})


def _ranked_rows(board: pd.DataFrame, model: str) -> np.ndarray:
    return np.flatnonzero((board["model"] == model) & board["rank"].notna())


def _pipeline_check(
    evidence: Evidence,
    tolerances: Tolerances,
    rows: np.ndarray,
    by_task: tuple[np.ndarray, np.ndarray],
    threshold: float | None,
    sign: int,
) -> Check:
    """`by_task` holds means and counts under the pipelines of `rows`: gaps, if no threshold."""
    what = "gap" if threshold is None else "score"
    (means, counts), mix = by_task, evidence.sample.mix
    if not tolerances.other_pipelines:
        return Check(PIPELINE, None, "`other_pipelines` is off")
    if not counts.any():
        needs = "another shared `pipeline`" if threshold is None else "another `pipeline`"
        return Check(PIPELINE, None, f"it needs {needs}")
    values = sign * weighted_gap(mix.shares(counts), means)
    worst = int(np.nanargmin(values))
    value, name = (
        values[worst],
        evidence.scores.systems["pipeline"].fillna(UNNAMED).iloc[rows[worst]],
    )
    where = f"under the pipeline {name}"
    if evidence.settings.pipelines.by_task:
        least = np.where(counts > 0, sign * means, np.inf).min(axis=0)
        value = mix.shares(counts.max(axis=0)) @ np.where(np.isinf(least), 0, least)
        where = "under each task's least favourable pipeline"
    broken = value <= 0 if threshold is None else round(value - sign * threshold, 12) < 0
    trouble = "1 other pipeline" if len(rows) == 1 else f"{len(rows):,} other pipelines"
    outcome = f"{where} the {what} is {sign * value:.3g}"
    return Check(PIPELINE, bool(broken), outcome, trouble, {"under_pipeline": sign * value})


def score_checks(
    evidence: Evidence, row: int, threshold: float, at_least: bool, tolerances: Tolerances
) -> list[Check]:
    """The checks of the claim that a system scores at least, or at most, a threshold."""
    sample, board, sign = evidence.sample, evidence.standings.by_system, 1 if at_least else -1
    score, eta, fraction = (
        board["score"].iloc[row],
        tolerances.label_flips,
        tolerances.flawed_fraction,
    )

    def check(name: str, key: str, value: float, trouble: str, verb: str) -> Check:
        outcome = f"{trouble} {verb} bring the score to {value:.3g}"
        return Check(name, bool(sign * (value - threshold) < 0), outcome, trouble, {key: value})

    flips, leak = _no_flips(evidence), Check(LEAK, None, "it needs scores on a bounded scale")
    if label_flips := _label_flips(evidence):
        weights = evidence.all_items.item_weights(slice(row, row + 1))[0]
        value = (1 - eta) * score + eta * weights @ label_flips.mean[row]
        flips = check(FLIPS, "under_flips", value, f"{_percent(eta)} more label flips", "would")
    if span := sample.scale.ends:
        value = float(clean_bounds(score, fraction, span[1] if at_least else span[0], span))
        leak = check(
            LEAK, "under_leak", value, f"{_percent(fraction)} of items being flawed", "could"
        )
    # The threshold takes the place of a rival that scores the same on every item.
    pair = sample.take(np.array([row, row]))
    own, rival = pair.scores.values[0], np.full(len(pair.scores.items), threshold)
    values = np.array([own, rival] if at_least else [rival, own])
    against = replace(pair, scores=replace(pair.scores, values=values, runs=()))
    rows = _ranked_rows(board, board["model"].iloc[row])
    rows, (means, counts) = rows[rows != row], sample.scores.by_task
    return [
        *(flips, leak, *shared_checks(against, tolerances, threshold, sign, "score")),
        _pipeline_check(evidence, tolerances, rows, (means[rows], counts[rows]), threshold, sign),
    ]


def contamination_needed(evidence: Evidence, row: int, threshold: float) -> float:
    """The share of training items in the test at which Proposition 4 gives the threshold."""
    train, found = evidence.training_scores, evidence.standings.by_system.iloc[row]
    if evidence.settings.ranking.above_chance or train is None:
        return np.nan
    on_train = weighted_scores(train, task_mix(train))[
        train.names == evidence.scores.names.iloc[row]
    ]
    if len(on_train) == 0 or not found.score < threshold <= on_train[0]:
        return np.nan
    return (threshold - found.score) / (on_train[0] - found.score)


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
