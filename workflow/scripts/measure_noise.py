"""Find the chance that flips erase each lead, and correct scores for them."""

from typing import Any

from evalclaims.analyses.label_noise.flips import noise_fragility
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.observed import observe

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"], flips=True)
    ranking = {key: params.ranking[key] for key in ("confidence", "max_pairs")}
    save(*noise_fragility(results, params.etas, **params.scoring, **ranking))
