"""Store the papers' tables, with the intervals that their numbers imply."""

from pathlib import Path
from typing import Any

import pandas as pd

import evalclaims.runs.short_process  # noqa: F401
from evalclaims.analyses.reported.intervals import LABEL, reported_correlations
from evalclaims.runs.script import running

snakemake: Any

with running(snakemake) as save:
    tables = {
        Path(file).stem: pd.read_csv(file).assign(basis=LABEL) for file in snakemake.input.tables
    }
    tables["correlations"] = reported_correlations(tables["correlations"], len(tables["pool"]))
    save(*tables.values())
