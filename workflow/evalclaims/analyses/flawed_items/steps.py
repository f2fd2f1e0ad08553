"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.flawed_items import fits
from evalclaims.analyses.flawed_items.contamination import contamination_sweep
from evalclaims.analyses.flawed_items.flaws import flaw_fragility
from evalclaims.evidence import Evidence


def measure_flaws(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    s = evidence.settings
    return flaw_fragility(
        evidence.observed.scores,
        s.flaws.fractions,
        **dict(s.scoring),
        confidence=s.ranking.confidence,
        max_pairs=s.ranking.max_pairs,
    )


def sweep_contamination(evidence: Evidence) -> pd.DataFrame:
    s = evidence.settings
    phis = sorted({*s.contamination.phis, *s.scatter.phis})
    return contamination_sweep(
        evidence.observed, **dict(s.contamination) | {"phis": phis}, **dict(s.scoring), seed=s.seed
    )


def fit_lines(
    evidence: Evidence, noise: pd.DataFrame, contamination: pd.DataFrame
) -> tuple[pd.DataFrame, ...]:
    return fits.fit_lines(noise, contamination, **dict(evidence.settings.scatter))
