"""Replace test items with training or flawed items."""

from typing import Any

from evalclaims.analysis.contamination import contamination_sweep
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    save(contamination_sweep(results, **params.contamination, **params.scoring, seed=params.seed))
