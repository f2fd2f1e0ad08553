"""Replace test items with training or flawed items."""

from typing import Any

from evalclaims.analyses.flawed_items.contamination import contamination_sweep
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.observed import observe

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"])
    save(contamination_sweep(results, **params.contamination, **params.scoring, seed=params.seed))
