"""The steps that the package declares."""

import pandas as pd

from evalclaims.claims import verdict
from evalclaims.evidence import Evidence


def judge_claims(evidence: Evidence) -> pd.DataFrame:
    s = evidence.settings
    return verdict.judge_claims(
        evidence.observed,
        s.claims,
        s.tolerances,
        seed=s.seed,
        by_task=s.pipelines.by_task,
        **dict(s.scoring),
        above_chance=s.ranking.above_chance,
        confidence=s.ranking.confidence,
    )
