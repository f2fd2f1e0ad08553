"""Find the least change of task mix that erases each lead."""

from typing import Any

from evalclaims.analysis.tipping import tipping_points
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_table(snakemake.input.results)
    ranking = {key: params.ranking[key] for key in ("above_chance", "max_pairs")}
    save(
        tipping_points(
            results, tolerance=params.tolerance, seed=params.seed, **params.scoring, **ranking
        )
    )
