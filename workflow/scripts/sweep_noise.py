"""Flip labels at each rate."""

from typing import Any

from evalclaims.analysis.noise import noise_sweep
from evalclaims.analysis.observed import observe
from evalclaims.job import running
from evalclaims.store import read_results

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"], flips=True)
    save(noise_sweep(results, **params.noise, **params.scoring, seed=params.seed))
