"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.ratings.judges import judge_changes, label_probabilities, votes_from_scores
from evalclaims.analyses.ratings.pools import pool_changes
from evalclaims.analyses.ratings.table import ratings
from evalclaims.evidence import Evidence


def derive_votes(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    asked, scores = evidence.settings.ratings, evidence.scores
    if asked.judge == "nll":
        scores = label_probabilities(scores, evidence.cells)
    votes = votes_from_scores(scores, tie_margin=asked.tie_margin, pass_mark=asked.pass_mark)
    return votes, judge_changes(scores)


def fit_ratings(evidence: Evidence, votes: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    settings = evidence.settings
    table = ratings(votes, confidence=settings.ranking.confidence, seed=settings.seed)
    return table, *pool_changes(votes, settings.ratings.top, settings.ratings.copies)
