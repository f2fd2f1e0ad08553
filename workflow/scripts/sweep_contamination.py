"""Replace test items with training or flawed items."""

from typing import Any

from evalclaims.analysis.contamination import contamination_sweep
from evalclaims.analysis.observed import observe
from evalclaims.job import running
from evalclaims.store import read_results

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = observe(read_results(snakemake.input.results), params.scoring["split"])
    save(contamination_sweep(results, **params.contamination, **params.scoring, seed=params.seed))
