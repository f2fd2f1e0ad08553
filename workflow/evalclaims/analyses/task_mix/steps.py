"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.task_mix.reweighting import reweighting_sweep
from evalclaims.analyses.task_mix.tipping import tipping_points
from evalclaims.evidence import Evidence


def find_tipping_points(evidence: Evidence) -> pd.DataFrame:
    s = evidence.settings
    return tipping_points(
        evidence.observed.scores,
        tolerance=s.tolerances.task_mix,
        seed=s.seed,
        **dict(s.scoring),
        above_chance=s.ranking.above_chance,
        max_pairs=s.ranking.max_pairs,
    )


def sweep_reweighting(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    s = evidence.settings
    return reweighting_sweep(evidence.observed, **dict(s.reweighting), **dict(s.scoring))
