"""Read a user's files into the results table."""

from typing import Any

from evalclaims.job import running
from evalclaims.readers.sources import read

snakemake: Any

with running(snakemake) as save:
    save(read(snakemake.params.local_path, **snakemake.params.options))
