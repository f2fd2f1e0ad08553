"""Find the chance that flips erase each lead, and correct scores for them."""

from typing import Any

from evalclaims.analysis.flips import noise_fragility
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    ranking = {key: params.ranking[key] for key in ("confidence", "max_pairs")}
    save(*noise_fragility(results, params.etas, **params.scoring, **ranking))
