"""The leaderboard."""

import pandas as pd

from evalclaims.analysis.ranks import tied_ranks
from evalclaims.analysis.weights import Weighting, coverage, rankable, task_mix, weighted_scores
from evalclaims.matrix import score_matrix


def leaderboard(
    results: pd.DataFrame,
    weighting: Weighting = None,
    *,
    split: str | None = None,
    min_coverage: float = 0.9,
) -> pd.DataFrame:
    """Each model's score, rank and coverage."""
    scores = score_matrix(results, split)
    mix = task_mix(scores, weighting)
    table = scores.keys.assign(score=weighted_scores(scores, mix), coverage=coverage(scores, mix))
    ranked = table["score"][rankable(scores, mix, min_coverage)]
    table["rank"] = pd.Series(tied_ranks(ranked.to_numpy()), ranked.index, "Int64")
    table = table.sort_values("rank", kind="stable", ignore_index=True)
    table.attrs["weighting"] = mix.name
    return table
