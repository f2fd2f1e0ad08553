"""Find the least change of task mix that erases each lead."""

from typing import Any

from evalclaims.analyses.task_mix.tipping import tipping_points
from evalclaims.data.matrix import score_matrix
from evalclaims.data.store import read_results
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    params = snakemake.params
    results = score_matrix(read_results(snakemake.input.results), params.scoring["split"])
    ranking = {key: params.ranking[key] for key in ("above_chance", "max_pairs")}
    save(
        tipping_points(
            results, tolerance=params.tolerance, seed=params.seed, **params.scoring, **ranking
        )
    )
