"""Draw one figure in all its formats."""

from typing import Any

import evalclaims.runs.short_process  # noqa: F401
from evalclaims.runs.folder import open_folder
from evalclaims.runs.script import running

snakemake: Any

with running(snakemake):
    folder = open_folder(snakemake.config, snakemake.wildcards.name)
    list(folder.write_figures([snakemake.wildcards.figure]))
