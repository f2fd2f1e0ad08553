"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.pipelines import TABLES
from evalclaims.analyses.pipelines.cards import pipeline_cards
from evalclaims.analyses.pipelines.grid import grid_of
from evalclaims.analyses.pipelines.tables import pipeline_tables
from evalclaims.evidence import Evidence
from evalclaims.stats.weights import weighted_matrix


def compare_pipelines(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    s, results = evidence.settings, evidence.results
    tables = pipeline_tables(
        grid_of(
            *weighted_matrix(evidence.observed.scores, s.scoring.weighting), s.scoring.min_coverage
        ),
        pipeline_cards(results, s.pipelines.cards),
        baseline=s.pipelines.baseline or results.attrs.get("baseline"),
        by_task=s.pipelines.by_task,
        claimed=[(c.better_pipeline, str(c.than)) for c in s.claims if c.better_pipeline],
        confidence=s.ranking.confidence,
        seed=s.seed,
    )
    return tuple(tables[name] for name in TABLES)
