"""Score and rank each model."""

from typing import Any

from evalclaims.analysis.standings import leaderboard
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    save(leaderboard(read_table(snakemake.input.results), **snakemake.params.scoring))
