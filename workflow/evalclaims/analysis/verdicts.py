"""A verdict for each claim. docs/claims.md has the rules in one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.analysis import stress
from evalclaims.analysis.evidence import Evidence
from evalclaims.analysis.standings import alpha_of
from evalclaims.analysis.stress import Check
from evalclaims.analysis.weights import Weighting
from evalclaims.claim import Claim, Tolerances
from evalclaims.errors import InputError, listing, require_known
from evalclaims.matrix import Scores, from_cells, locate
from evalclaims.table import skipped, system_names

COLUMNS = (
    "claim kind verdict sentence estimate low high p_adjusted threshold score_benchmark about "
    "overturned_by not_checked construct domain p_flip under_flips under_mix under_leak "
    "on_sound_items with_missing_items contamination_needed"
).split()


def find_system(scores: Scores, name: str, pipeline: str | None, place: str) -> int:
    """The row of a model, of "model [pipeline]", or of a model under the pipeline given."""
    names, models = system_names(scores.systems), scores.systems["model"]
    if pipeline is not None:
        require_known(
            pipeline,
            scores.systems.get("pipeline", pd.Series()).dropna().unique(),
            "pipeline",
            place,
        )
        name = f"{name} [{pipeline}]"
    rows = np.flatnonzero(names == name)
    rows = rows if len(rows) else np.flatnonzero(models == name)
    if len(rows) == 0:
        require_known(name, names if "[" in name else models.unique(), "model", place)
    if len(rows) > 1:
        raise InputError(
            f"{name!r} has several pipelines",
            f"Add `pipeline` to the claim: one of {listing(scores.systems['pipeline'].iloc[rows])}",
            place=place,
        )
    return int(rows[0])


def claimed_pairs(scores: Scores, claims: Sequence[Claim]) -> list[list[int]]:
    return [
        [
            find_system(scores, name, claim.pipeline, f"claims[{i}]")
            for name in (claim.better, claim.than)
        ]
        for i, claim in enumerate(claims)
        if claim.better and claim.than
    ]


def judge_claims(
    results: pd.DataFrame,
    claims: Sequence[Claim],
    tolerances: Tolerances,
    *,
    weighting: Weighting = None,
    above_chance: bool = False,
    confidence: float = 0.95,
    min_coverage: float = 0.9,
    split: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per claim. With none given: that the first model beats the second."""
    cells = locate(results, split)
    settings = above_chance, confidence, min_coverage, seed
    own = Evidence(cells, from_cells(cells), results, weighting, *settings)
    if not claims:
        top = own.board.dropna(subset="rank").sort_values("rank", kind="stable")["name"]
        if len(top) < 2:
            return skipped(
                COLUMNS, "There is no second ranked model: state a claim under `claims`."
            )
        claims = [Claim(better=top.iloc[0], than=top.iloc[1], tolerances=tolerances)]
    rows = []
    for number, claim in enumerate(claims):
        evidence = (
            Evidence(cells, own.raw, results, claim.weighting, *settings)
            if claim.weighting
            else own
        )
        judge: Callable[..., dict[str, Any]] = _absolute if claim.model else _relative
        rows.append(judge(claim, evidence, own, f"claims[{number}]"))
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


@dataclass
class Finding:
    """A claim as measured, before any stress."""

    holds: bool
    fails: bool
    measured: str
    too_few: bool
    remarks: list[str] = field(default_factory=list)

    def judged(self, checks: list[Check]) -> dict[str, Any]:
        broken = [check for check in checks if check.overturns] if self.holds else []
        survived = [check.trouble for check in checks if check.overturns is False]
        if self.holds and broken:
            verdict, text = (
                "fragile",
                f"{self.measured}, but {_joined([c.outcome for c in broken])}",
            )
        elif self.holds:
            verdict = "supported"
            text = self.measured + (f", and this survives {_joined(survived)}" if survived else "")
        elif self.fails:
            verdict, text = "contradicted", self.measured
        else:
            verdict, text = "unresolved", f"{self.measured}, so the data do not settle it"
        few = ["the data are too few to rely on the interval"] * self.too_few
        return {
            "verdict": verdict,
            "sentence": "; ".join([text, *few, *self.remarks]) + ".",
            "overturned_by": [check.name for check in broken],
            "not_checked": [f"{c.name} ({c.outcome})" for c in checks if c.overturns is None],
            **{key: value for check in checks for key, value in check.numbers.items()},
        }


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _interval(low: float, high: float, confidence: float) -> str:
    return "no interval" if np.isnan(low) else f"{confidence:.0%} interval {low:.3g} to {high:.3g}"


def _relative(claim: Claim, evidence: Evidence, own: Evidence, place: str) -> dict[str, Any]:
    standings = evidence.standings
    a, b = (find_system(own.raw, str(n), claim.pipeline, place) for n in (claim.better, claim.than))
    if a == b:
        raise InputError("it compares a model with itself", "Name two models", place=place)
    first, second = evidence.board["name"].iloc[[a, b]]
    pair = standings.chosen(np.array([a]), np.array([b]))
    as_claimed = system_names(pair, "_a").item() == first
    found = pair.iloc[0]
    gap, low, high = found[["gap", "gap_low", "gap_high"]]
    gap, low, high = (gap, low, high) if as_claimed else (0 - gap, -high, -low)
    significant = bool(found.p_adjusted < alpha_of(evidence.confidence))
    lead = (
        f"leads {second} by {gap:.3g}"
        if gap > 0
        else f"trails {second} by {-gap:.3g}"
        if gap < 0
        else f"ties with {second}"
    )
    test = "" if np.isnan(found.p_adjusted) else f", adjusted p = {found.p_adjusted:.2g}"
    measured = f"{first} {lead} ({_interval(low, high, evidence.confidence)}{test})"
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
    finding.remarks.append(
        f"this is about {about}" + ("" if standings.scores.runs else ", not their methods")
    )
    checks = stress.lead_checks(evidence, a, b, claim.tolerances)
    return {
        "claim": f"{first} is better than {second}",
        "kind": "relative",
        **{"estimate": gap, "low": low, "high": high, "p_adjusted": found.p_adjusted},
        "about": about,
        **finding.judged(checks),
    }


def _absolute(claim: Claim, evidence: Evidence, own: Evidence, place: str) -> dict[str, Any]:
    row = find_system(own.raw, str(claim.model), claim.pipeline, place)
    found = evidence.board.iloc[row]
    at_least = claim.at_least is not None
    threshold = float(claim.at_least if at_least else claim.at_most)  # type: ignore[arg-type]
    _check_threshold(threshold, own.raw, place)
    above, below = found.score_low >= threshold, found.score_high <= threshold
    holds, fails = (
        (above, found.score_high < threshold) if at_least else (below, found.score_low > threshold)
    )
    where = " under the target task mix" if claim.weighting else ""
    interval = _interval(found.score_low, found.score_high, evidence.confidence)
    measured = f"{found['name']} scores {found.score:.3g}{where} ({interval})"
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
        "claim": f"{found['name']} scores {'at least' if at_least else 'at most'} {threshold:g}",
        "kind": "absolute",
        **{"estimate": found.score, "low": found.score_low, "high": found.score_high},
        "threshold": threshold,
        "score_benchmark": own.board["score"].iloc[row],
        "about": "this method, over training runs" if own.raw.runs else "this fitted model",
        **{"construct": claim.concept, "domain": claim.domain, "contamination_needed": needed},
        **judged,
    }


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
