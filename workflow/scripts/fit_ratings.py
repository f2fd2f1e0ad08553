"""Fit ratings, in the whole pool and in others."""

from typing import Any

from evalclaims.analyses.ratings.pools import pool_changes
from evalclaims.analyses.ratings.table import ratings
from evalclaims.data.store import read_table
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    params, votes = snakemake.params, read_table(snakemake.input.votes)
    table = ratings(votes, confidence=params.confidence, seed=params.seed)
    save(table, *pool_changes(votes, params.top, params.copies))
