"""Give each claim a verdict."""

from typing import Any

from evalclaims.claims.verdict import judge_claims
from evalclaims.config.claim import Claim, Tolerances
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.observed import observe

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"], flips=True)
    claims = [Claim(**claim) for claim in params.claims]
    ranking = {key: params.ranking[key] for key in ("above_chance", "confidence")}
    save(
        judge_claims(
            results,
            claims,
            Tolerances(**params.tolerances),
            seed=params.seed,
            by_task=params.by_task,
            **params.scoring,
            **ranking,
        )
    )
