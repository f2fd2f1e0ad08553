"""Write a benchmark's report."""

from pathlib import Path
from typing import Any

from evalclaims.data.atomic import write_text
from evalclaims.data.store import read_record, read_table
from evalclaims.job import running
from evalclaims.report.page import report_html

snakemake: Any

with running(snakemake):
    tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
    figures = {Path(path).stem: Path(path).read_bytes() for path in snakemake.input.figures}
    record, name = read_record(snakemake.input.source), snakemake.wildcards.name
    write_text(
        report_html(name, record, tables, figures, snakemake.params.command), snakemake.output[0]
    )
