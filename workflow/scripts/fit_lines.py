"""Fit the lines of panel (c)."""

from typing import Any

from evalclaims.analysis.fits import fit_lines
from evalclaims.job import running
from evalclaims.store import read_table

snakemake: Any

with running(snakemake) as save:
    sweeps = read_table(snakemake.input.noise), read_table(snakemake.input.contamination)
    save(*fit_lines(*sweeps, **snakemake.params.scatter))
