"""From a claim as measured, and its checks, to a verdict and its sentence."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evalclaims.claims.checks import Check


@dataclass
class Measurement:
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
            verdict = "fragile"
            text = f"{self.measured}, but {_joined([c.outcome for c in broken])}"
        elif self.holds:
            verdict = "supported"
            text = self.measured + (f", and this survives {_joined(survived)}" if survived else "")
        elif self.fails:
            verdict, text = "contradicted", self.measured
        else:
            verdict, text = "unresolved", f"{self.measured}, so the data do not settle it"
        few = ["the data are too few to rely on the interval"] if self.too_few else []
        return {
            "verdict": verdict,
            "sentence": "; ".join([text, *few, *self.remarks]) + ".",
            "overturned_by": [check.name for check in broken],
            "not_checked": [f"{c.name} ({c.outcome})" for c in checks if c.overturns is None],
            **{key: value for check in checks for key, value in check.numbers.items()},
        }


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def interval_text(low: float, high: float, confidence: float) -> str:
    return "no interval" if np.isnan(low) else f"{confidence:.0%} interval {low:.3g} to {high:.3g}"


def lead_text(first: str, second: str, gap: float, interval: str, p_adjusted: float) -> str:
    verb = "leads" if gap > 0 else "trails"
    lead = f"{verb} {second} by {abs(gap):.3g}" if gap else f"ties with {second}"
    test = "" if np.isnan(p_adjusted) else f", adjusted p = {p_adjusted:.2g}"
    return f"{first} {lead} ({interval}{test})"
