"""Test every pair, and rank models and methods with intervals."""

from typing import Any

from evalclaims.analysis.replicates import replicate_ranks
from evalclaims.analysis.standings import Standings
from evalclaims.analysis.subjects import claimed_pairs
from evalclaims.analysis.weights import weighted_matrix
from evalclaims.claim import Claim
from evalclaims.job import running
from evalclaims.store import read_results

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
