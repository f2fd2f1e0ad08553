"""Link the reports."""

from pathlib import Path
from typing import Any

import evalclaims.runs.short_process  # noqa: F401
from evalclaims.runs.folder import open_folder, write_index
from evalclaims.runs.script import running

snakemake: Any

with running(snakemake):
    names = [Path(report).parent.name for report in snakemake.input.reports]
    write_index(Path("results"), [open_folder(snakemake.config, name) for name in names])
