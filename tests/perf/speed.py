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


def ours():
    """(what is timed, the peers' job that it is set against, seconds). All calls are public."""
    (marks, task), (continuous, _) = item_scores(), item_scores(binary=False)
    models, items = [f"m{i}" for i in range(MODELS)], [f"i{i}" for i in range(ITEMS)]
    tasks = [f"t{t}" for t in task]
    wide = pd.DataFrame(marks, models, pd.MultiIndex.from_arrays([tasks, items]))
    long = pd.DataFrame(
        {
            "model": np.repeat(models, ITEMS),
            "task": np.tile(tasks, MODELS),
            "item": np.tile(items, MODELS),
            "score": marks.ravel(),
        }
    )
    board, battles, shuffled = evalclaims.leaderboard, votes(), long.sample(frac=1, random_state=0)
    for name, job, work in (
        ("`leaderboard`, from an array", "intervals", lambda: board(marks)),
        ("The same, continuous scores", "intervals", lambda: board(continuous)),
        ("From a wide DataFrame, weighted by task", "intervals", lambda: board(wide, "task")),
        ("From a long DataFrame of 2 million rows", "intervals", lambda: board(long)),
        ("The same, with its rows shuffled", "intervals", lambda: board(shuffled)),
        ("`tipping_points`, 4,950 pairs", "task weights", lambda: evalclaims.tipping_points(long)),
        ("`ratings`, 1 million votes", "ratings", lambda: evalclaims.ratings(battles)),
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
