"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.ratings.judges import judge_changes, judged_scores, votes_from_scores
from evalclaims.analyses.ratings.pools import pool_changes
from evalclaims.analyses.ratings.table import ratings
from evalclaims.evidence import Evidence


def derive_votes(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    asked = evidence.settings.ratings
    scores = judged_scores(
        evidence.results, asked.judge or "score", evidence.settings.scoring.split
    )
    return votes_from_scores(
        scores, tie_margin=asked.tie_margin, pass_mark=asked.pass_mark
    ), judge_changes(scores)


def fit_ratings(evidence: Evidence, votes: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    s = evidence.settings
    return ratings(votes, confidence=s.ranking.confidence, seed=s.seed), *pool_changes(
        votes, s.ratings.top, s.ratings.copies
    )
