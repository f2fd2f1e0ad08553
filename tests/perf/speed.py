"""Print the tables of docs/performance.md: `make speed`.

Usage: python tests/perf/speed.py [PYTHON], where PYTHON has the packages of peers.txt.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import growth
import numpy as np
import pandas as pd
import reading
from scale import print_table
from workloads import ITEMS, MODELS, item_scores, seconds, votes

import evalclaims
from evalclaims.analyses.task_mix import tipping
from evalclaims.data.matrix import Scores
from evalclaims.stats.contrasts import TaskGaps
from evalclaims.stats.sampling import Sample


def from_array(values, task, binary):
    systems = pd.DataFrame({"model": [f"m{i:03d}" for i in range(MODELS)]})
    return Scores(systems, pd.DataFrame({"task": task, "item": np.arange(ITEMS)}), values, binary)


def shifts_and_factors(scores):
    leads = TaskGaps.of(Sample.of(scores), *np.triu_indices(MODELS, 1)).leader_first()
    weights, gaps = leads.weights, leads.gaps
    return tipping.least_shift(weights, gaps), tipping.least_factor(weights, gaps)


def ours():
    """(what is timed, the peers' job that it is set against, seconds)"""
    (marks, task), (continuous, _) = item_scores(), item_scores(binary=False)
    frame = pd.DataFrame(
        {
            "model": np.repeat([f"m{i}" for i in range(MODELS)], ITEMS),
            "task": np.tile([f"t{t}" for t in task], MODELS),
            "item": np.tile([f"i{i}" for i in range(ITEMS)], MODELS),
            "score": marks.ravel(),
        }
    )
    board, battles = evalclaims.leaderboard, votes()
    for name, job, work in (
        (
            "Score and rank intervals, binary",
            "intervals",
            lambda: board(from_array(marks, task, True)),
        ),
        ("The same, by task", "intervals", lambda: board(from_array(marks, task, True), "task")),
        ("The same, continuous", "intervals", lambda: board(from_array(continuous, task, False))),
        ("The same, from a DataFrame of 2 million rows", "intervals", lambda: board(frame)),
        (
            "Exact shifts and factors, 4,950 pairs",
            "task weights",
            lambda: shifts_and_factors(from_array(marks, task, True)),
        ),
        ("Ratings with intervals, 1 million votes", "ratings", lambda: evalclaims.ratings(battles)),
    ):
        yield name, job, seconds(work, 5)


def main():
    peers = {}
    if sys.argv[1:]:
        command = [sys.argv[1], Path(__file__).with_name("peers.py")]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        peers = json.loads(output.splitlines()[-1])
    print("| Job | evalclaims | Fastest peer | Ratio |\n|---|---|---|---|")
    for name, job, taken in ours():
        peer, theirs = min(peers.get(job, {"-": np.nan}).items(), key=lambda pair: pair[1])
        print(
            f"| {name} | {1000 * taken:,.0f} ms | {peer}: {theirs:.2f} s | {theirs / taken:.0f}× |"
        )
    print("\n| Peer | Time |\n|---|---|")
    for timings in peers.values():
        for peer, theirs in timings.items():
            print(f"| {peer} | {theirs:.2f} s |")
    print()
    growth.main()
    print()
    with tempfile.TemporaryDirectory() as folder:
        print_table(Path(folder))
        print()
        reading.print_table(Path(folder))


if __name__ == "__main__":
    main()
