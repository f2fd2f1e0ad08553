"""The verdict on a claim that one pipeline is better than another."""

from typing import Any

import numpy as np
import pandas as pd

from evalclaims.analyses.pipelines.effects import (
    averaged,
    fullest,
    model_gaps,
    pair_table,
    turned_pairs,
)
from evalclaims.analyses.pipelines.grid import grid_of
from evalclaims.claims import checks as stress
from evalclaims.claims.checks import Check
from evalclaims.claims.measurement import Measurement, interval_text, lead_text
from evalclaims.config.claim import Claim
from evalclaims.errors import InputError, require_known
from evalclaims.evidence import Evidence
from evalclaims.stats.standings import missing_item_bounds

MODELS = "another model"


def judge_pipelines(claim: Claim, evidence: Evidence, place: str) -> dict[str, Any]:
    grid, confidence = grid_of(evidence.sample), evidence.sample.confidence
    first, second = pair = str(claim.better_pipeline), str(claim.than)
    for name in pair:
        require_known(name, grid.rows.columns, "pipeline", place)
    if evidence.settings.pipelines.by_task and len(grid.scores.tasks) > 1:
        raise InputError(
            "the pipelines differ by task", "Give the claim a `weighting` of one task", place=place
        )
    table = pair_table([grid], [pair])
    table = table[table[["pipeline_a", "pipeline_b"]].isin(pair).all(axis=1)]
    found = turned_pairs(table, table["pipeline_a"] != first).iloc[0]
    gaps, resolved = fullest(model_gaps(grid, [pair])), bool(found["resolved"])
    about = "the model that ran" if len(gaps) == 1 else f"the {len(gaps):,} models that ran"
    about += " under both"
    interval = interval_text(found["gap_low"], found["gap_high"], confidence)
    measured = f"On {about}, {lead_text(*pair, found['gap'], interval, found['p_adjusted'])}"
    measurement = Measurement(
        resolved and found["gap"] > 0,
        resolved and found["gap"] < 0,
        measured if len(gaps) else f"{first} and {second} share no model on any item",
        bool(found["too_few"]) and not np.isnan(found["gap_low"]),
        _remarks(found, confidence) if len(gaps) else [],
    )
    checks = []
    if len(gaps):
        means = averaged(grid.sample, [(gaps["a"].to_numpy(), gaps["b"].to_numpy())])
        checks = stress.shared_checks(means, claim.tolerances, 0, 1, "gap")
        checks.append(_model_check(gaps))
    if found["low_coverage"]:
        lowest, highest = map(pd.Series, missing_item_bounds(grid.sample))
        checks.append(stress.missing_check(lowest[gaps["a"]].mean(), highest[gaps["b"]].mean()))
    return {
        "claim": f"The pipeline {first} is better than {second}",
        "kind": "pipeline",
        **{"estimate": found["gap"], "low": found["gap_low"], "high": found["gap_high"]},
        **found[["p_adjusted", "general_gap", "general_low", "general_high", "general_p_adjusted"]],
        "about": about if len(gaps) else None,
        **measurement.judged(checks),
    }


def _remarks(found: pd.Series, confidence: float) -> list[str]:
    general = "models in general cannot be tested on these"
    if not np.isnan(found["general_low"]):
        interval = interval_text(found["general_low"], found["general_high"], confidence)
        settled = found["general_p_adjusted"] < 1 - confidence
        general = (
            f"for models in general the gap is {found['general_gap']:.3g} ({interval}), "
            f"which is {'' if settled else 'not '}significant"
        )
    raw = f"on raw means, over different models, the gap would seem to be {found['raw_gap']:.3g}"
    return [general, raw] if found["raw_gap"] * found["gap"] < 0 else [general]


def _model_check(gaps: pd.DataFrame) -> Check:
    if len(gaps) == 1:
        return Check(MODELS, None, "it needs a second shared model")
    worst = gaps.loc[gaps["gap"].idxmin()]
    outcome = f"with {worst['model']} the gap is {worst['gap']:.3g}"
    return Check(MODELS, bool(worst["gap"] < 0), outcome, "each of the models alone")
