"""Fetch the pinned files of a public source."""

from typing import Any

from evalclaims.runs.script import running
from evalclaims.sources.published.download import fetch
from evalclaims.sources.published.pins import Pinned

snakemake: Any

with running(snakemake):
    fetch(Pinned(**snakemake.params.source), snakemake.output, snakemake.params.folder)
