"""Fit the lines of panel (c)."""

from typing import Any

from evalclaims.analyses.flawed_items.fits import fit_lines
from evalclaims.data.store import read_table
from evalclaims.job import running

snakemake: Any

with running(snakemake) as save:
    sweeps = read_table(snakemake.input.noise), read_table(snakemake.input.contamination)
    save(*fit_lines(*sweeps, **snakemake.params.scatter))
