"""A private copy of the project, in which tests run Snakemake and may edit code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]


class Checkout:
    def __init__(self, folder, config):
        self.folder, self.config = folder, config
        for name in ("workflow", "config", "profiles"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("Snakefile", "environment.yml"):
            shutil.copy(ROOT / name, folder)

    def run(self, *arguments, cores=2, check=True, **changes):
        (self.folder / "test.yaml").write_text(yaml.safe_dump(self.config | changes))
        options = ["--configfile", "test.yaml", "--cores", str(cores)]
        done = subprocess.run(
            [sys.executable, "-m", "snakemake", *options, *arguments],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder / "workflow")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == check, done.stdout
        return done.stdout

    def planned(self, *targets, **changes):
        """The rule of each job that a run would start."""
        output = self.run("--dry-run", *targets, **changes)
        return sorted(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))
