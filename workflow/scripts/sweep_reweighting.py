"""Move weight onto one task."""

from typing import Any

from evalclaims.analyses.task_mix.reweighting import reweighting_sweep
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.observed import observe

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"])
    save(*reweighting_sweep(results, **params.reweighting, **params.scoring))
