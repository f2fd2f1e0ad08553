"""Draw one figure in all its formats."""

import sys
from typing import Any

import evalclaims.runs.short_process  # noqa: F401
from evalclaims.runs.folder import open_folder
from evalclaims.runs.script import running

snakemake: Any


def import_seaborn_lightly() -> None:
    """Without its optional parts of SciPy: no figure uses them, and they take a third of a job."""
    unused = {"scipy.cluster", "scipy.stats"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unused, None))  # type: ignore[arg-type]
    import seaborn  # noqa: F401

    for name in unused:
        del sys.modules[name]


with running(snakemake):
    import_seaborn_lightly()
    folder = open_folder(snakemake.config, snakemake.wildcards.name)
    list(folder.write_figures([snakemake.wildcards.figure]))
