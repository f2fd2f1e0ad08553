"""Measure the bias from flagged items, and bound that from unflagged ones."""

from typing import Any

from evalclaims.analysis.flaws import flaw_fragility
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    ranking = {key: params.ranking[key] for key in ("confidence", "max_pairs")}
    save(*flaw_fragility(results, params.fractions, **params.scoring, **ranking))
