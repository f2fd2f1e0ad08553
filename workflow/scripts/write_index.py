"""Link the reports."""

from pathlib import Path
from typing import Any

from evalclaims.data.atomic import write_text
from evalclaims.data.store import read_table
from evalclaims.job import running
from evalclaims.report.page import index_html

snakemake: Any

with running(snakemake):
    reports: dict[str, dict] = {}
    for path in map(Path, snakemake.input.tables):
        reports.setdefault(path.parent.name, {})[path.stem] = read_table(path)
    write_text(index_html(reports), snakemake.output[0])
