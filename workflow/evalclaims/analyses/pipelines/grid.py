"""Systems laid out by model and pipeline, on the whole benchmark or on each task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from evalclaims.data.matrix import Scores
from evalclaims.stats.weights import Mix, coverage, restrict, weighted_scores

UNNAMED = "(unnamed)"
NO_PIPELINES = "It needs a second `pipeline`."


@dataclass(frozen=True)
class Grid:
    """Systems that have a score. `task` is None for the whole benchmark."""

    scores: Scores
    mix: Mix
    min_coverage: float
    task: str | None = None
    baseline: str | None = None  # the standard pipeline

    @cached_property
    def score(self) -> np.ndarray:
        return np.round(weighted_scores(self.scores, self.mix), 12)

    @cached_property
    def systems(self) -> pd.DataFrame:
        """Each system's keys and score, and two marks of whether it covers enough to compare."""
        covered = pd.Series(coverage(self.scores, self.mix))
        table = self.scores.systems.reindex(columns=["model", "pipeline", "family"])
        fullest = covered.groupby(table["model"]).transform("max")
        return table.assign(
            pipeline=table["pipeline"].astype("str").fillna(UNNAMED),
            score=self.score,
            ranked=covered >= self.min_coverage,
            like_its_others=covered >= self.min_coverage * fullest,
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Models by pipelines: each system's row in `scores`, or -1."""
        systems = self.systems.assign(row=np.arange(len(self.systems)))
        return systems.pivot(index="model", columns="pipeline", values="row").fillna(-1).astype(int)

    def on_items(self, items: np.ndarray, task: str | None = None) -> "Grid":
        part = grid_of(*restrict(self.scores, self.mix, items), self.min_coverage)
        return replace(part, task=task, baseline=self.baseline)

    def by_task(self) -> list["Grid"]:
        tested = self.scores.by_task[1].any(axis=0)
        return [
            self.on_items(self.scores.task_of == at, task)
            for at, task in self.scores.tasks["task"][tested].items()
        ]


def grid_of(scores: Scores, mix: Mix, min_coverage: float) -> Grid:
    tested = scores.by_task[1].sum(axis=1) > 0
    kept = scores if tested.all() else scores.take(tested)
    return Grid(kept, mix, min_coverage)


def has_pipelines(scores: Scores) -> bool:
    tested = scores.systems[scores.by_task[1].any(axis=1)]
    return "pipeline" in tested and tested["pipeline"].nunique(dropna=False) > 1


def each(grids: Sequence[Grid], analysis: Callable[[Grid], pd.DataFrame]) -> pd.DataFrame:
    """One table from all grids, led by a `task` column if they are tasks."""
    if grids[0].task is None:
        return analysis(grids[0])
    tables = {grid.task: analysis(grid) for grid in grids}
    return pd.concat(tables, names=["task"]).reset_index("task").reset_index(drop=True)
