"""The page's chart of each training run's rank beside its method's."""

import pandas as pd

from evalclaims.data.table import system_names
from evalclaims.declarations import Tables
from evalclaims.report.charts import (
    INK,
    MOST_ROWS,
    SECOND,
    Axis,
    Chart,
    Marks,
    Rows,
    only_first,
)
from evalclaims.report.section import count


def replicates(tables: Tables) -> list[Chart]:
    if tables["replicates"].empty:
        return []
    runs = tables["replicates"].assign(name=system_names)
    methods = runs.drop_duplicates("name")
    top = methods.head(MOST_ROWS)
    shown = runs[runs["name"].isin(top["name"])]
    rows = pd.Index(top["name"]).get_indexer(pd.Index(shown["name"]))
    ranks = [
        Marks("one training run", shown["rank"], rows=rows, shape="faint"),
        Marks("the method", top["method_rank"], colour=INK, shape="tick"),
    ]
    share = Axis("Share of runs", "share", covers=(0, 1))
    unlike = [Marks("", top["disagreement"], shape="bar")]
    panels = [
        Rows("Rank in each training run", Axis("Rank", "whole"), top["name"], ranks),
        Rows("Runs ranked unlike their method", share, top["name"], unlike),
    ]
    caption = (
        "Each dot is the rank of one fitted model; stronger dots hold more of them. Over "
        f"{count(runs['replicate'].nunique(), 'training run')}, {runs['disagrees'].mean():.0%} of "
        "the fitted models rank differently from their method."
    )
    if "seed_crossings" in tables:
        p_star = tables["seed_crossings"]["p_star"]
        real = p_star[p_star.between(0, 1)]
        dots = [Marks("", real, rows=[0] * len(real), colour=SECOND, shape="faint")]
        weight = Axis("Task weight at which they cross (p*)", "share", covers=(0, 1))
        panels.append(Rows("Where the tuned pair crosses", weight, ["Each run"], dots))
        caption += f" The tuned pair crosses at a real mix in {len(real)} of {len(p_star)} runs."
    caption += only_first(len(top), len(methods), "methods")
    return [Chart("replicates", "Methods and their fitted models", caption, panels)]
