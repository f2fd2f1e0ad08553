"""Read a user's files into the results table."""

from typing import Any

from evalclaims.job import running
from evalclaims.sources.options import Source
from evalclaims.sources.read import read_sources

snakemake: Any

with running(snakemake) as save:
    each = zip(snakemake.params.local_paths, snakemake.params.options, strict=True)
    save(read_sources([Source(path=path, **options) for path, options in each]))
