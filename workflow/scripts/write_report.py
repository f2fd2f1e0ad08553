"""Write a benchmark's report."""

from typing import Any

import evalclaims.runs.short_process  # noqa: F401
from evalclaims.runs.folder import open_folder
from evalclaims.runs.script import running

snakemake: Any

with running(snakemake):
    open_folder(snakemake.config, snakemake.wildcards.name).write_report()
