"""A verdict for each claim. docs/claims.md has the rules in one table."""

from typing import Any

import numpy as np
import pandas as pd

from evalclaims.claims import checks as stress
from evalclaims.claims.checks import Check
from evalclaims.claims.measurement import Measurement, interval_text, lead_text
from evalclaims.claims.pipelines import judge_pipelines
from evalclaims.claims.systems import claimed_systems
from evalclaims.config.claim import Claim
from evalclaims.data.facts import skipped
from evalclaims.data.table import system_names
from evalclaims.errors import InputError
from evalclaims.evidence import Evidence
from evalclaims.stats.sampling import Sample
from evalclaims.stats.scale import SHARES

COLUMNS = (
    "claim kind verdict sentence estimate low high p_adjusted threshold score_benchmark about "
    "overturned_by not_checked construct domain p_flip under_flips under_mix under_leak "
    "on_sound_items with_missing_items under_pipeline contamination_needed "
    "general_gap general_low general_high general_p_adjusted"
).split()


def judge_claims(evidence: Evidence) -> pd.DataFrame:
    """A row per claim. With none given: that the first model beats the second."""
    claims = evidence.settings.claims
    if not claims:
        top = evidence.standings.by_system.dropna(subset="rank").sort_values("rank", kind="stable")
        # Two pipelines of one model are the top two only if there is no other model.
        top = top.drop_duplicates("model") if top["model"].nunique() > 1 else top
        if len(top) < 2:
            return skipped(
                COLUMNS, "There is no second ranked model: state a claim under `claims`."
            )
        first, second = system_names(top).iloc[:2]
        claims = [Claim(better=first, than=second, tolerances=evidence.settings.tolerances)]
    rows = []
    for number, claim in enumerate(claims):
        weighted = evidence.reweighted(claim.weighting) if claim.weighting else evidence
        place = f"claims[{number}]"
        if claim.better_pipeline is not None:
            rows.append(judge_pipelines(claim, weighted, place))
        elif claim.model is None:
            rows.append(_relative(claim, weighted, place))
        else:
            rows.append(_absolute(claim, weighted, evidence, place))
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _relative(claim: Claim, evidence: Evidence, place: str) -> dict[str, Any]:
    standings, sample = evidence.standings, evidence.sample
    a, b = claimed_systems(sample, claim, place)
    first, second = sample.scores.names.iloc[[a, b]]
    pair = standings.pair_table(standings.contrasts(np.array([a]), np.array([b])))
    found = pair.iloc[0]
    gap, low, high = found[["gap", "gap_low", "gap_high"]]
    significant = bool(found.p_adjusted < sample.alpha)
    interval = interval_text(low, high, sample.confidence)
    measured = lead_text(first, second, gap, interval, found.p_adjusted)
    if np.isnan(gap):
        measured = f"{first} and {second} share no item"
    about = (
        "these two methods, over training runs" if sample.scores.runs else "these two fitted models"
    )
    measurement = Measurement(
        significant and gap > 0,
        significant and gap < 0,
        measured,
        bool(found.too_few) and not np.isnan(low),
    )
    if not significant and not np.isnan(found.items_needed):
        measurement.remarks.append(
            f"a true gap of this size would take about {float(f'{found.items_needed:.2g}'):,.0f} "
            "items"
        )
    checks = stress.lead_checks(evidence, a, b, claim.tolerances)
    caveat, keys = (
        "" if sample.scores.runs else ", not their methods",
        sample.scores.keys.iloc[[a, b]],
    )
    if (keys.nunique(dropna=False) == 2).sum() == 2:
        about, caveat = "these two systems", ", whose models and pipelines both differ"
        if {claim.better, claim.than} == {*keys["model"]}:
            checks[-1] = Check(
                stress.PIPELINE, True, "the models share no pipeline to compare under"
            )
    elif keys["model"].nunique() == 1:
        about, caveat = "this model under two pipelines", ""
    measurement.remarks.append(f"this is about {about}{caveat}")
    return {
        "claim": f"{claim.better} is better than {claim.than}{_under(claim)}",
        "kind": "relative",
        **{"estimate": gap, "low": low, "high": high, "p_adjusted": found.p_adjusted},
        "about": about,
        **measurement.judged(checks),
    }


def _absolute(claim: Claim, evidence: Evidence, own: Evidence, place: str) -> dict[str, Any]:
    (row,) = claimed_systems(evidence.sample, claim, place)
    found, name = evidence.standings.by_system.iloc[row], evidence.scores.names.iloc[row]
    at_least = claim.at_least is not None
    threshold = float(claim.at_least if at_least else claim.at_most)  # type: ignore[arg-type]
    _check_threshold(threshold, own.all_items, place)
    above, below = found.score_low >= threshold, found.score_high <= threshold
    holds, fails = (
        (above, found.score_high < threshold) if at_least else (below, found.score_low > threshold)
    )
    where = " under the target task mix" if claim.weighting else ""
    interval = interval_text(found.score_low, found.score_high, evidence.sample.confidence)
    measured = f"{name} scores {found.score:.3g}{where} ({interval})"
    if np.isnan(found.score):
        measured = f"{name} has no score"
    measurement = Measurement(
        holds, fails, measured, bool(found.too_few) and not np.isnan(found.score_low)
    )
    needed = stress.contamination_needed(evidence, row, threshold) if at_least else np.nan
    if 0 < needed <= 1:
        measurement.remarks.append(
            f"it would reach {threshold:g} if {needed:.0%} of the test items were its training "
            "items"
        )
    lacking = [
        key for key, value in (("construct", claim.concept), ("domain", claim.domain)) if not value
    ]
    if lacking:
        measurement.remarks.append(f"the claim names no {' or '.join(lacking)}")
    checks = stress.score_checks(evidence, row, threshold, at_least, claim.tolerances)
    judged = measurement.judged(checks)
    judged["not_checked"] += [
        *([] if claim.weighting else ["the target domain's task mix (give `weighting`)"]),
        "whether the items measure the construct",
        "readiness for deployment, which no benchmark score shows",
    ]
    return {
        "claim": f"{claim.model} scores at {'least' if at_least else 'most'} {threshold:g}"
        + _under(claim),
        "kind": "absolute",
        **{"estimate": found.score, "low": found.score_low, "high": found.score_high},
        "threshold": threshold,
        "score_benchmark": own.sample.estimate.mean[row],
        "about": "this method, over training runs" if own.scores.runs else "this fitted model",
        **{"construct": claim.concept, "domain": claim.domain, "contamination_needed": needed},
        **judged,
    }


def _under(claim: Claim) -> str:
    return "" if claim.pipeline is None else f" under {claim.pipeline}"


def _check_threshold(threshold: float, sample: Sample, place: str) -> None:
    """A threshold on another scale would pass or fail whatever the model did."""
    low, high = np.nanmin(sample.scores.values), np.nanmax(sample.scores.values)
    fractions, percentages = sample.scale.ends == SHARES, low > 1 and 10 < high <= 100
    if (
        (fractions and threshold > 1)
        or (percentages and 0 < threshold <= 1)
        or (high < 0 < threshold)
    ):
        raise InputError(
            f"the threshold is {threshold:g}, but scores run from {low:.3g} to {high:.3g}",
            "State it on the scale of the scores, which are negated if lower is better",
            place=place,
        )
