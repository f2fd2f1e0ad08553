"""Read a user's files into the votes table."""

from typing import Any

from evalclaims.job import running
from evalclaims.sources.options import VoteSource
from evalclaims.sources.votes import read_vote_sources

snakemake: Any

with running(snakemake) as save:
    each = zip(snakemake.params.local_paths, snakemake.params.options, strict=True)
    save(read_vote_sources([VoteSource(path=path, **options) for path, options in each]))
