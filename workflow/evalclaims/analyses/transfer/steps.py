"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.transfer.tables import model_pool, transfer_tables
from evalclaims.evidence import Evidence


def measure_transfer(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    s, asked = evidence.settings, evidence.settings.transfer
    pool = model_pool(evidence.observed.scores, asked.models, asked.min_size, asked.max_size)
    return transfer_tables(
        pool,
        asked.sources,
        asked.targets,
        s.scoring.weighting,
        asked.top_k,
        s.ranking.confidence,
        s.scoring.min_coverage,
    )
