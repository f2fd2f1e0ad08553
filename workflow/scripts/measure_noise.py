"""Find the chance that flips erase each lead, and correct scores for them."""

from typing import Any

from evalclaims.analysis.flips import noise_fragility
from evalclaims.analysis.observed import observe
from evalclaims.job import running
from evalclaims.store import read_results

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"], flips=True)
    ranking = {key: params.ranking[key] for key in ("confidence", "max_pairs")}
    save(*noise_fragility(results, params.etas, **params.scoring, **ranking))
