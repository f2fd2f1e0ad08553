"""Time the reading of large files, on Linux. speed.py prints the table.

Usage: python tests/perf/reading.py FOLDER [CASE...], which keeps the files in FOLDER.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

ITEMS = 100_000
# A process of its own, so that imports count and the peak is that of one reading.
READ = """
import re, sys, time, evalclaims
rows = len(evalclaims.read(sys.argv[1]))
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(rows, time.process_time(), int(peak) * 1024)
"""


def text_file(path, models, continuous=False, lines=False):
    rng = np.random.default_rng(0)
    items = pd.DataFrame(
        {
            "task": [f"task{n * 50 // ITEMS:02d}" for n in range(ITEMS)],
            "item": [f"item{n:06d}" for n in range(ITEMS)],
        }
    )
    with path.open("w") as file:
        for model in range(models):
            score = rng.random(ITEMS) if continuous else rng.integers(2, size=ITEMS)
            rows = items.assign(model=f"model{model:03d}", score=score)
            if lines:
                rows.to_json(file, orient="records", lines=True)
            else:
                rows.to_csv(file, index=False, header=model == 0)


def stray_cell_file(path):
    book = openpyxl.Workbook()
    for row in (["model", "score"], ["a", 0.5], ["b", 0.4]):
        book.active.append(row)
    book.active["J1048576"] = " "
    book.save(path)


CASES = {
    "small": ("A CSV of two rows", lambda path: path.write_text("model,score\na,0.5\nb,0.4\n")),
    "stray": ("A workbook with a cell in its last row", stray_cell_file),
    "csv": ("A CSV of 10 million rows", partial(text_file, models=100)),
    "continuous": (
        "The same, each score distinct",
        partial(text_file, models=100, continuous=True),
    ),
    "jsonl": ("JSON Lines of 3 million rows", partial(text_file, models=30, lines=True)),
}


def print_table(folder, names=CASES):
    folder.mkdir(parents=True, exist_ok=True)
    print("| Reading | Size | CPU | Memory |\n|---|---|---|---|")
    for name in names:
        title, write = CASES[name]
        if not (source := folder / f"reading-{name}.data").exists():
            write(source)
        output = subprocess.check_output([sys.executable, "-c", READ, source], text=True)
        _, seconds, peak = map(float, output.split())
        size = source.stat().st_size / 2**20
        print(f"| {title} | {size:.0f} MiB | {seconds:.1f} s | {peak / 1e9:.1f} GB |", flush=True)


if __name__ == "__main__":
    print_table(Path(sys.argv[1]), sys.argv[2:] or CASES)
