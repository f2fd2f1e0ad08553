"""Measure the bias from flagged items, and bound that from unflagged ones."""

from typing import Any

from evalclaims.analyses.flawed_items.flaws import flaw_fragility
from evalclaims.data.matrix import score_matrix
from evalclaims.data.store import read_results
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = score_matrix(read_results(snakemake.input.results), params.scoring["split"])
    ranking = {key: params.ranking[key] for key in ("confidence", "max_pairs")}
    save(*flaw_fragility(results, params.fractions, **params.scoring, **ranking))
