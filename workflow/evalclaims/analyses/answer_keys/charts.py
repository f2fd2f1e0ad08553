"""The page's chart of saturation and outvoted answer keys."""

import pandas as pd

from evalclaims.analyses.answer_keys.shares import KINDS, OUTVOTED, SATURATION, task_shares
from evalclaims.report.charts import (
    FOURTH,
    MOST_ROWS,
    SECOND,
    THIRD,
    Axis,
    Chart,
    Marks,
    Rows,
    only_first,
)


def answer_keys(saturation: pd.DataFrame) -> list[Chart]:
    shares = task_shares(saturation)
    top, axis = shares.head(MOST_ROWS), Axis("Share of the items", "share", (0,))
    easy, hard, telling = ((name, top[kind]) for kind, name in KINDS.items())
    marks = [
        Marks(*easy),
        Marks(*hard, colour=SECOND, shape="diamond"),
        Marks(*telling, colour=THIRD, shape="tick"),
    ]
    panels = [Rows(SATURATION, axis, top["task"], marks)]
    caption = "Items that all models get right, or that none does, say nothing about their order."
    if shares["outvoted"].notna().any():
        outvoted = Marks("", top["outvoted"], colour=FOURTH, shape="bar")
        panels.append(Rows(OUTVOTED, axis, top["task"], [outvoted]))
        caption += " A long bar marks a task that is hard, or that has many wrong answer keys."
    caption += only_first(len(top), len(shares), "rows")
    return [Chart("answer_keys", "The items of each task", caption, panels)]
