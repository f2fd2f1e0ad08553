"""Print the CPU time of `evalclaims gate` and of evaltrust, each as a whole process.

Usage: OMP_NUM_THREADS=1 python tests/perf/gate.py PEERS_PYTHON [REPEATS]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

EXAMPLE = Path(__file__).parents[2] / "examples/results.csv"


def two_runs(items=12_032, tasks=14):
    rng = np.random.default_rng(0)
    right = 0.4 + rng.normal(size=items) + 0.4 * rng.normal(size=(2, items)) > 0
    rows = pd.DataFrame({"task": [f"t{i % tasks}" for i in range(items)], "item": range(items)})
    return pd.concat(
        [
            rows.assign(model=name, score=1 * own)
            for name, own in zip(("old", "new"), right, strict=True)
        ]
    )


def cpu_seconds(command, shows):
    """With bytecode cached, as in an installed package."""
    env = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if done.returncode > 1 or shows not in done.stdout:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compared(results, old, new, folder, peer, repeats):
    """Median seconds of each, taking turns. The first turn fills the caches and is not counted."""
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"
    results = results[results["model"].isin([old, new])]
    results.to_csv(ours, index=False)
    ids = results["task"] + "/" + results["item"].astype(str)
    results.assign(id=ids)[["id", "model", "score"]].to_csv(theirs, index=False)
    gate = [sys.executable, "-m", "evalclaims", "gate", ours, "--margin", "0.01"]
    commands = (
        [*gate, "--old", old, "--new", new],
        [peer, "audit", theirs, "--model-a", old, "--model-b", new, "--plain"],
    )
    turns = [[cpu_seconds(command, new) for command in commands] for _ in range(repeats + 1)]
    return np.median(turns[1:], axis=0)


def main(peers_python, repeats=5):
    peer = Path(peers_python).with_name("evaltrust")
    inputs = {
        "The example, 300 items": (pd.read_csv(EXAMPLE, dtype=str), "atlas-70b", "birch-32b"),
        "12,032 items in 14 tasks": (two_runs(), "old", "new"),
    }
    print("| Two runs of | evalclaims | evaltrust | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, given in inputs.items():
            ours, theirs = compared(*given, Path(folder), peer, int(repeats))
            print(f"| {name} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    main(*sys.argv[1:])
