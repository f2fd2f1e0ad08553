"""Draw one figure in all its formats."""

from importlib import import_module
from typing import Any

from evalclaims.data.store import read_table
from evalclaims.job import running
from evalclaims.report.figures.style import paper_style, save_figure

snakemake: Any

with running(snakemake), paper_style():
    tables = {name: read_table(path) for name, path in snakemake.input.items() if name != "code"}
    module = import_module(f"evalclaims.figures.{snakemake.wildcards.figure}")
    save_figure(module.draw(**tables), snakemake.output)
