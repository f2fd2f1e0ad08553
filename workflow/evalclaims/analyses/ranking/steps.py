"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.ranking.by_task import item_table, task_table
from evalclaims.analyses.replicates.ranks import replicate_ranks
from evalclaims.claims.systems import claimed_pairs
from evalclaims.evidence import Evidence


def rank_models(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    settings, standings = evidence.settings, evidence.standings
    claimed = claimed_pairs(evidence.scores, settings.claims)
    pairs = standings.pairs(settings.ranking.max_pairs, claimed)
    return standings.board(), pairs, replicate_ranks(evidence.sample)


def score_tasks(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    return task_table(evidence.sample), item_table(evidence.raw_sample.scores)
