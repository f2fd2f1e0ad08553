"""Flip labels at each rate."""

from typing import Any

from evalclaims.analyses.label_noise.sweep import noise_sweep
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.observed import observe

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"], flips=True)
    save(noise_sweep(results, **params.noise, **params.scoring, seed=params.seed))
