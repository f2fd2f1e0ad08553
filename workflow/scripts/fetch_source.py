"""Fetch the pinned files of a public source."""

from typing import Any

from evalclaims.job import running
from evalclaims.public.download import fetch
from evalclaims.public.pins import Pinned

snakemake: Any

with running(snakemake):
    fetch(Pinned(**snakemake.params.source), snakemake.output, snakemake.params.folder)
