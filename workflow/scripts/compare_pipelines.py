"""Split scores between models and pipelines."""

from pathlib import Path
from typing import Any

from evalclaims.analyses.pipelines.cards import pipeline_cards
from evalclaims.analyses.pipelines.grid import grid_of
from evalclaims.analyses.pipelines.tables import pipeline_tables
from evalclaims.data.store import read_results
from evalclaims.job import running
from evalclaims.stats.weights import weighted_matrix

snakemake: Any

with running(snakemake) as save:
    params, results = snakemake.params, read_results(snakemake.input.results)
    scores, mix = weighted_matrix(results, params.scoring["weighting"], params.scoring["split"])
    cards, first = pipeline_cards(results, params.pipelines["cards"]), results.attrs.get("baseline")
    del results  # its rows take more memory than the matrix
    tables = pipeline_tables(
        grid_of(scores, mix, params.scoring["min_coverage"]),
        cards,
        baseline=params.pipelines["baseline"] or first,
        by_task=params.pipelines["by_task"],
        claimed=[(a, b) for a, b in params.claimed],
        confidence=params.confidence,
        seed=params.seed,
    )
    save(*(tables[Path(file).stem] for file in snakemake.output))
