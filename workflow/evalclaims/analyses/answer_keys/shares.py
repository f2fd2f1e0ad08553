"""What the figure and the chart both draw."""

import pandas as pd

KINDS = {
    "all_right": "all get right",
    "none_right": "none gets right",
    "separate_leaders": "separate the leaders",
}
SATURATION, OUTVOTED = "Too easy, too hard, or telling", "The models outvote the key"


def task_shares(saturation: pd.DataFrame) -> pd.DataFrame:
    """The counts as shares: of all tasks, and then of each, with the most outvoted keys first."""
    counts = saturation[[*KINDS, "outvoted"]].astype(float)
    shares = counts.div(saturation["n"].astype(float), axis=0).assign(task=saturation["task"])
    tasks = shares[1:].sort_values(["outvoted", "none_right"], ascending=False, kind="stable")
    if len(tasks) > 1:
        tasks = pd.concat([shares[:1].assign(task="(all tasks)"), tasks])
    return tasks.reset_index(drop=True)
