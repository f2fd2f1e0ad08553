"""Draw one figure in all its formats."""

from importlib import import_module
from typing import Any

from evalclaims.figures.style import paper_style, save_figure
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake), paper_style():
    tables = {name: read_table(path) for name, path in snakemake.input.items() if name != "code"}
    module = import_module(f"evalclaims.figures.{snakemake.wildcards.figure}")
    save_figure(module.draw(**tables), snakemake.output)
