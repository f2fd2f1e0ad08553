"""The gate on two finished runs. It is the claim `no_worse`, overall and on each task."""

import numpy as np
import pandas as pd

from evalclaims.analyses.ranking.by_task import changed_items
from evalclaims.claims import wording
from evalclaims.claims.checks import FLIPS, LEAK, MIX
from evalclaims.claims.checks import Outcome as Checked
from evalclaims.claims.contrast import known_ends
from evalclaims.claims.kinds import statement_of
from evalclaims.claims.proven import items_to_settle
from evalclaims.claims.verdict import Judgement, judge
from evalclaims.config.benchmark import Benchmark
from evalclaims.config.claim import Claim
from evalclaims.data.table import present
from evalclaims.evidence import Evidence
from evalclaims.gate.outcome import (
    NO_WORSE,
    TOO_FEW,
    WORSE,
    Outcome,
    missing_text,
    regressions_text,
)
from evalclaims.gate.runs import NEW, OLD, on_old_items, with_failures_as
from evalclaims.stats.multiplicity import holm


def fixed_gate(table: pd.DataFrame, claim: Claim, settings: Benchmark) -> Outcome:
    """`claim` is that NEW is no worse than OLD."""
    table = on_old_items(table, present(table, ["task", "item"]))
    given = filled = Evidence(settings, lambda: table)
    missing, ends = (
        int(table["score"][table["model"] == NEW].isna().sum()),
        known_ends(given.sample),
    )
    if missing and ends:
        filled = Evidence(settings, lambda: with_failures_as(table, ends[0]))
    [found], tasks = judge(filled, [claim]), _by_task(filled, claim)
    worse = found.verdict == "contradicted" if not found.holds else False
    if filled is not given:  # the scatter that failures add must not hide a loss on the other items
        tasks["regressed"] |= _by_task(given, claim)["regressed"]
        [on_shared] = judge(given, [claim])
        worse |= not on_shared.holds and on_shared.verdict == "contradicted"
    may_pass = not missing or ends is not None
    verdict, reason = _verdict(found, worse, bool(tasks["regressed"].any()), may_pass)
    needed = items_to_settle(found) if verdict == TOO_FEW else np.nan
    parts = [
        wording.measurement(found),
        missing_text(missing if may_pass else 0),
        reason,
        regressions_text(tasks, given.units.margin(claim.margin or 0)),
        ""
        if np.isnan(needed)
        else f"About {float(f'{needed:.2g}'):,.0f} items in all would settle it.",
    ]
    changed = pd.DataFrame(columns=["task", "item", "score_old", "score_new"])
    return Outcome(
        verdict,
        " ".join(filter(None, parts)),
        found.headline.value,
        *found.headline.interval(found.tail),
        confidence=round(1 - 2 * found.tail, 12),
        items=found.headline.items,
        items_needed=np.ceil(needed),
        missing=missing,
        tasks=tasks,
        changed=changed_items(table, OLD, NEW) if given.scores.has_items else changed,
        units=given.units,
        may_pass=may_pass,
    )


def _verdict(found: Judgement, worse: bool, regressed: bool, may_pass: bool) -> tuple[str, str]:
    margin = found.evidence.units.margin(found.claim.margin or 0)
    if worse:
        return WORSE, f"It is shown to be worse by more than {margin}."
    if regressed:
        return WORSE, ""
    if not may_pass:
        return TOO_FEW, "NEW lacks some scores, which could be any on this scale: run those again."
    if not found.holds:
        return TOO_FEW, f"A loss of {margin} is neither shown nor ruled out."
    if found.too_few:
        return TOO_FEW, "The data are too few to rely on the interval."
    own = found.claim.tolerances
    stressed = own.task_mix > 1 or own.flawed_fraction > 0 or own.label_flips > 0
    checks = (
        [check for check in found.checks if check.name in (MIX, LEAK, FLIPS)] if stressed else []
    )
    worst = max(checks, key=lambda check: check.outcome, default=None)
    if worst is None or worst.outcome <= Checked.SURVIVED:
        return NO_WORSE, f"A loss of {margin} is ruled out."
    if worst.outcome is Checked.OVERTURNED:
        return WORSE, f"It is shown to be worse by more than {margin} in the check of {worst.name}."
    return TOO_FEW, f"A loss of {margin} is ruled out, but not in the check of {worst.name}."


def _by_task(evidence: Evidence, claim: Claim) -> pd.DataFrame:
    """Each task's gap, and whether it is shown to be worse than the margin, adjusted over tasks."""
    contrasts = statement_of(claim.model_copy(update={"per": "task"}), evidence, "gate").contrasts
    alpha = evidence.sample.alpha
    table = pd.DataFrame(
        [(one.task, one.items, one.value, *one.interval(alpha)) for one in contrasts],
        columns=["task", "items", "gap", "gap_low", "gap_high"],
    )
    p_worse = [one.one_sided_p if one.value < one.line else 1 for one in contrasts]
    return table.assign(regressed=holm(np.array(p_worse, float)) < alpha)
