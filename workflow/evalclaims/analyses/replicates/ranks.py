"""Methods against models: how the rank of one fitted model differs from its method's."""

import numpy as np
import pandas as pd

from evalclaims.data.facts import skipped
from evalclaims.data.matrix import Scores
from evalclaims.stats.estimates import run_scores
from evalclaims.stats.ranks import tied_ranks
from evalclaims.stats.weights import Mix, rankable, weighted_scores

COLUMNS = ("model", "replicate", "score", "rank", "method_rank", "disagrees", "disagreement")


def replicate_ranks(scores: Scores, mix: Mix, min_coverage: float = 0.9) -> pd.DataFrame:
    """A row per fitted model. `disagreement` is the share of its method's runs that disagree.

    Both ranks are among the methods that have that replicate.
    """
    keep = rankable(scores, mix, min_coverage)
    if not scores.runs or not keep.any():
        return skipped(COLUMNS, "Ranking methods needs several training runs: add `replicate`.")
    overall, tables = weighted_scores(scores, mix), []
    for run, score in zip(scores.runs, run_scores(scores, mix), strict=True):
        field = keep & ~np.isnan(score)
        tables.append(
            scores.systems.filter(["model", "pipeline", "family"])[field].assign(
                replicate=run.name,
                score=score[field],
                rank=tied_ranks(score[field]),
                method_score=overall[field],
                method_rank=tied_ranks(overall[field]),
            )
        )
    table = pd.concat(tables)
    table["disagrees"] = table["rank"] != table["method_rank"]
    table["disagreement"] = table["disagrees"].groupby(level=0).transform("mean")
    return table.sort_values("method_score", ascending=False, kind="stable", ignore_index=True)
