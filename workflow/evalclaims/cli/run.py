"""`evalclaims run`: Snakemake on the packaged workflow."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from evalclaims.layout import ROOT


def snakemake(words: Sequence[str], folder: Path | None = None) -> int:
    # By module, since the environment that holds Snakemake need not be activated.
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    return subprocess.run([*command, *words], cwd=folder).returncode
