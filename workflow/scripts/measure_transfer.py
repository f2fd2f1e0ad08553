"""Correlate the ranking on the sources with that on each target."""

from typing import Any

from evalclaims.analyses.transfer.tables import model_pool, transfer_tables
from evalclaims.data.matrix import score_matrix
from evalclaims.data.store import read_results
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    scoring, asked = snakemake.params.scoring, snakemake.params.transfer
    scores = score_matrix(read_results(snakemake.input.results), scoring["split"])
    save(
        *transfer_tables(
            model_pool(scores, asked["models"], asked["min_size"], asked["max_size"]),
            asked["sources"],
            asked["targets"],
            scoring["weighting"],
            asked["top_k"],
            snakemake.params.confidence,
            scoring["min_coverage"],
        )
    )
