"""A benchmark under one weighting, with what the claims about it share."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from evalclaims.data.matrix import Scores
from evalclaims.data.table import system_names
from evalclaims.stats.label_flips import Channel
from evalclaims.stats.observed import Observed
from evalclaims.stats.standings import Standings
from evalclaims.stats.weights import Weighting, weighted_matrix


@dataclass(frozen=True)
class Evidence:
    """A benchmark under one weighting, with what its claims share."""

    observed: Observed
    weighting: Weighting
    above_chance: bool
    confidence: float
    min_coverage: float
    seed: int
    by_task: bool  # whether a pipeline's name means another thing on each task

    @property
    def raw(self) -> Scores:
        return self.observed.scores

    @cached_property
    def standings(self) -> Standings:
        scores, mix = weighted_matrix(self.raw, self.weighting, above_chance=self.above_chance)
        return Standings(scores, mix, self.confidence, self.min_coverage)

    @cached_property
    def board(self) -> pd.DataFrame:
        table = self.standings.by_system()
        return table.assign(name=system_names(table))

    @property
    def channel(self) -> Channel | None:
        return None if self.above_chance else self.observed.channel
