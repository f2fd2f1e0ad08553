"""Have release 37c1f3a write stored/ again. In tests/, run: python -m release.regenerate CLONE

CLONE is a clone of that commit. Never run this to make a failing test pass: users' files stay as
the release wrote them.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from release import invented
from release.invented import HERE, MARK, PLACEHOLDER, STORED

RELEASE = "37c1f3a"


def evalclaims(clone, folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "evalclaims", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(clone / "workflow")},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def save_yaml(value, name):
    text = yaml.safe_dump(value, sort_keys=False, default_flow_style=None, width=96)
    (STORED / name).write_text(text)


def store_workflow(clone, folder):
    """The default config, and the rules and targets of that and of every_key.yaml."""
    save_yaml(yaml.safe_load((clone / "config/config.yaml").read_text()), "defaults.yaml")
    invented.write_config_inputs(folder)
    targets = {}
    for config in (STORED / "defaults.yaml", HERE / "every_key.yaml"):
        run = ("run", "all", "calibration", "--configfile", config, "--cores", "1")
        summary = evalclaims(clone, folder, *run, "--summary").splitlines()
        files = [Path(line.split("\t")[0]) for line in summary if line.startswith("results/")]
        by_folder = targets[config.name] = {}
        for file in sorted(files):
            # The public benchmarks are there for their downloads, and would repeat the rest.
            if not file.parts[1].startswith("public_") or file.stem in ("results", "votes"):
                by_folder.setdefault(str(file.parent), []).append(file.name)
    save_yaml(targets, "targets.yaml")
    listed = evalclaims(
        clone, folder, "run", "--configfile", HERE / "every_key.yaml", "--list-rules"
    )
    save_yaml(sorted(line.split()[0] for line in listed.splitlines()), "rules.yaml")


def store_audit(clone, folder):
    invented.write_audit_inputs(folder)
    evalclaims(clone, folder, *invented.AUDIT)
    written, kept = folder / "audit", STORED / "audit"
    (kept / "results/exam").mkdir(parents=True)
    for table in written.glob("results/exam/*.parquet"):
        shutil.copy(table, kept / "results/exam")
    config = (written / "config.yaml").read_bytes()
    assert (written / MARK).read_text() == hashlib.sha256(config).hexdigest()
    config = config.replace(bytes(folder), PLACEHOLDER.encode())
    (kept / "config.yaml").write_bytes(config)
    (kept / MARK).write_text(hashlib.sha256(config).hexdigest())


def store_replies(clone, folder):
    invented.write_quiz(folder)
    with invented.quiz_server():
        target = invented.QUIZ_TARGET
        evalclaims(clone, folder, "run", target, "--configfile", "quiz.yaml", "--cores", "1")
    shutil.copytree(folder / "results/cache", STORED / "cache")


def main(clone):
    commit = subprocess.check_output(["git", "-C", clone, "rev-parse", "HEAD"], text=True)
    if not commit.startswith(RELEASE):
        sys.exit(f"{clone} is not at {RELEASE}.")
    shutil.rmtree(STORED)
    STORED.mkdir()
    for store in (store_workflow, store_audit, store_replies):
        with TemporaryDirectory() as folder:
            store(clone, Path(folder).resolve())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
