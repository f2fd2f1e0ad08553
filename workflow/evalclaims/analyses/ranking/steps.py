"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.replicates.ranks import replicate_ranks
from evalclaims.claims.subjects import claimed_pairs
from evalclaims.evidence import Evidence
from evalclaims.stats.standings import Standings
from evalclaims.stats.weights import weighted_matrix


def rank_models(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    scoring, ranking = evidence.settings.scoring, evidence.settings.ranking
    scores, mix = weighted_matrix(
        evidence.observed.scores, scoring.weighting, None, ranking.above_chance
    )
    standings = Standings(scores, mix, ranking.confidence, scoring.min_coverage)
    claimed = claimed_pairs(scores, mix, scoring.min_coverage, evidence.settings.claims)
    return (
        standings.board(),
        standings.pairs(ranking.max_pairs, claimed),
        replicate_ranks(scores, mix, scoring.min_coverage),
    )
