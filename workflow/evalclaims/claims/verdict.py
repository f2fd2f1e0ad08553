"""A verdict for each claim. docs/claims.md has the rules in one table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.claims import checks as stress
from evalclaims.claims.checks import Check
from evalclaims.claims.evidence import Evidence
from evalclaims.claims.finding import Finding, interval_text, lead_text
from evalclaims.claims.pipelines import judge_pipelines
from evalclaims.claims.subjects import subjects
from evalclaims.config.claim import Claim, Tolerances
from evalclaims.data.facts import skipped
from evalclaims.data.matrix import Scores
from evalclaims.data.table import system_names
from evalclaims.errors import InputError
from evalclaims.stats.observed import Observed, observe
from evalclaims.stats.standings import alpha_of
from evalclaims.stats.weights import Weighting

COLUMNS = (
    "claim kind verdict sentence estimate low high p_adjusted threshold score_benchmark about "
    "overturned_by not_checked construct domain p_flip under_flips under_mix under_leak "
    "on_sound_items with_missing_items under_pipeline contamination_needed "
    "general_gap general_low general_high general_p_adjusted"
).split()


def judge_claims(
    results: pd.DataFrame | Observed,
    claims: Sequence[Claim],
    tolerances: Tolerances,
    *,
    weighting: Weighting = None,
    above_chance: bool = False,
    confidence: float = 0.95,
    min_coverage: float = 0.9,
    split: str | None = None,
    by_task: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per claim. With none given: that the first model beats the second."""
    observed = observe(results, split, flips=True)
    settings = above_chance, confidence, min_coverage, seed, by_task
    own = Evidence(observed, weighting, *settings)
    if not claims:
        top = own.board.dropna(subset="rank").sort_values("rank", kind="stable")
        # Two pipelines of one model are the top two only if there is no other model.
        top = top.drop_duplicates("model") if top["model"].nunique() > 1 else top
        if len(top) < 2:
            return skipped(
                COLUMNS, "There is no second ranked model: state a claim under `claims`."
            )
        claims = [
            Claim(better=top["name"].iloc[0], than=top["name"].iloc[1], tolerances=tolerances)
        ]
    rows = []
    for number, claim in enumerate(claims):
        evidence = Evidence(observed, claim.weighting, *settings) if claim.weighting else own
        place = f"claims[{number}]"
        if claim.better_pipeline is not None:
            rows.append(judge_pipelines(claim, evidence, place))
        else:
            rows.append(
                (_relative if claim.model is None else _absolute)(claim, evidence, own, place)
            )
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _relative(claim: Claim, evidence: Evidence, own: Evidence, place: str) -> dict[str, Any]:
    standings = evidence.standings
    a, b = subjects(standings.scores, standings.mix, evidence.min_coverage, claim, place)
    first, second = evidence.board["name"].iloc[[a, b]]
    pair = standings.chosen(np.array([a]), np.array([b]))
    as_claimed = system_names(pair, "_a").item() == first
    found = pair.iloc[0]
    gap, low, high = found[["gap", "gap_low", "gap_high"]]
    gap, low, high = (gap, low, high) if as_claimed else (0 - gap, -high, -low)
    significant = bool(found.p_adjusted < alpha_of(evidence.confidence))
    interval = interval_text(low, high, evidence.confidence)
    measured = lead_text(first, second, gap, interval, found.p_adjusted)
    if np.isnan(gap):
        measured = f"{first} and {second} share no item"
    about = (
        "these two methods, over training runs"
        if standings.scores.runs
        else "these two fitted models"
    )
    finding = Finding(
        significant and gap > 0,
        significant and gap < 0,
        measured,
        bool(found.too_few) and not np.isnan(low),
    )
    if not significant and not np.isnan(found.items_needed):
        finding.remarks.append(
            f"a true gap of this size would take about {float(f'{found.items_needed:.2g}'):,.0f} "
            "items"
        )
    checks = stress.lead_checks(evidence, a, b, claim.tolerances)
    caveat, keys = "" if standings.scores.runs else ", not their methods", own.raw.keys.iloc[[a, b]]
    if (keys.nunique(dropna=False) == 2).sum() == 2:
        about, caveat = "these two systems", ", whose models and pipelines both differ"
        if {claim.better, claim.than} == {*keys["model"]}:
            checks[-1] = Check(
                stress.PIPELINE, True, "the models share no pipeline to compare under"
            )
    elif keys["model"].nunique() == 1:
        about, caveat = "this model under two pipelines", ""
    finding.remarks.append(f"this is about {about}{caveat}")
    return {
        "claim": f"{claim.better} is better than {claim.than}{_under(claim)}",
        "kind": "relative",
        **{"estimate": gap, "low": low, "high": high, "p_adjusted": found.p_adjusted},
        "about": about,
        **finding.judged(checks),
    }


def _absolute(claim: Claim, evidence: Evidence, own: Evidence, place: str) -> dict[str, Any]:
    standings = evidence.standings
    (row,) = subjects(standings.scores, standings.mix, evidence.min_coverage, claim, place)
    found = evidence.board.iloc[row]
    at_least = claim.at_least is not None
    threshold = float(claim.at_least if at_least else claim.at_most)  # type: ignore[arg-type]
    _check_threshold(threshold, own.raw, place)
    above, below = found.score_low >= threshold, found.score_high <= threshold
    holds, fails = (
        (above, found.score_high < threshold) if at_least else (below, found.score_low > threshold)
    )
    where = " under the target task mix" if claim.weighting else ""
    interval = interval_text(found.score_low, found.score_high, evidence.confidence)
    measured = f"{found['name']} scores {found.score:.3g}{where} ({interval})"
    if np.isnan(found.score):
        measured = f"{found['name']} has no score"
    finding = Finding(holds, fails, measured, bool(found.too_few) and not np.isnan(found.score_low))
    needed = stress.contamination_needed(evidence, row, threshold) if at_least else np.nan
    if 0 < needed <= 1:
        finding.remarks.append(
            f"it would reach {threshold:g} if {needed:.0%} of the test items were its training "
            "items"
        )
    lacking = [
        key for key, value in (("construct", claim.concept), ("domain", claim.domain)) if not value
    ]
    if lacking:
        finding.remarks.append(f"the claim names no {' or '.join(lacking)}")
    checks = stress.score_checks(evidence, row, threshold, at_least, claim.tolerances)
    judged = finding.judged(checks)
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
        "score_benchmark": own.board["score"].iloc[row],
        "about": "this method, over training runs" if own.raw.runs else "this fitted model",
        **{"construct": claim.concept, "domain": claim.domain, "contamination_needed": needed},
        **judged,
    }


def _under(claim: Claim) -> str:
    return "" if claim.pipeline is None else f" under {claim.pipeline}"


def _check_threshold(threshold: float, scores: Scores, place: str) -> None:
    """A threshold on another scale would pass or fail whatever the model did."""
    low, high = np.nanmin(scores.values), np.nanmax(scores.values)
    fractions, percentages = low >= 0 and high <= 1, low > 1 and 10 < high <= 100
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
