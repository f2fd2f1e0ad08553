"""Flip labels at each rate."""

from typing import Any

from evalclaims.analysis.noise import noise_sweep
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    save(noise_sweep(results, **params.noise, **params.scoring, seed=params.seed))
