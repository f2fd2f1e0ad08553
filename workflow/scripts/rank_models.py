"""Test every pair, and rank models and methods with intervals."""

from typing import Any

from evalclaims.analyses.replicates.ranks import replicate_ranks
from evalclaims.claims.subjects import claimed_pairs
from evalclaims.config.claim import Claim
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.standings import Standings
from evalclaims.stats.weights import weighted_matrix

snakemake: Any

with running(snakemake) as save:
    scoring, ranking = snakemake.params.scoring, snakemake.params.ranking
    scores, mix = weighted_matrix(
        read_results(snakemake.input.results),
        scoring["weighting"],
        scoring["split"],
        ranking["above_chance"],
    )
    standings = Standings(scores, mix, ranking["confidence"], scoring["min_coverage"])
    claims = [Claim(**claim) for claim in snakemake.params.claims]
    claimed = claimed_pairs(scores, mix, scoring["min_coverage"], claims)
    save(
        standings.board(),
        standings.pairs(ranking["max_pairs"], claimed),
        replicate_ranks(scores, mix, scoring["min_coverage"]),
    )
