"""Turn per-item scores into votes, and rate them under other judges too."""

from typing import Any

from evalclaims.analyses.ratings.judges import judge_changes, judged_scores, votes_from_scores
from evalclaims.data.store import read_results
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    scores = judged_scores(
        read_results(snakemake.input.results), params.judge or "score", params.split
    )
    votes = votes_from_scores(scores, tie_margin=params.tie_margin, pass_mark=params.pass_mark)
    save(votes, judge_changes(scores))
