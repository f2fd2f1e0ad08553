"""Move weight onto one task."""

from typing import Any

from evalclaims.analysis.reweighting import reweighting_sweep
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    save(*reweighting_sweep(results, **params.reweighting, **params.scoring))
