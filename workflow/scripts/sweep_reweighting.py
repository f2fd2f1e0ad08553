"""Move weight onto one task."""

from typing import Any

from evalclaims.analysis.observed import observe
from evalclaims.analysis.reweighting import reweighting_sweep
from evalclaims.job import running
from evalclaims.store import read_results

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"])
    save(*reweighting_sweep(results, **params.reweighting, **params.scoring))
