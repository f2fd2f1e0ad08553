"""Fit ratings, in the whole pool and in others."""

from typing import Any

from evalclaims.analysis.pools import pool_changes
from evalclaims.analysis.ratings import ratings
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, votes = snakemake.params, read_table(snakemake.input.votes)
    table = ratings(votes, confidence=params.confidence, seed=params.seed)
    save(table, *pool_changes(votes, params.top, params.copies))
