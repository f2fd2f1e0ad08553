"""Scores and gaps in a chart's axes and caption."""

from dataclasses import dataclass
from typing import Self

from evalclaims.data.facts import Facts
from evalclaims.declarations import Tables
from evalclaims.report.charts import Axis
from evalclaims.stats.units import rounded


@dataclass(frozen=True)
class ScoreAxes:
    shares: bool
    lower_is_better: bool

    @classmethod
    def of(cls, tables: Tables) -> Self:
        scored = [tables[name] for name in ("leaderboard", "transfer_scores") if name in tables]
        scores = [table.filter(regex="^(source_|target_)?score$").stack() for table in scored]
        shares = bool(scores) and all(one.dropna().between(0, 1).all() for one in scores)
        return cls(shares, any(Facts.of(table).lower_is_better for table in scored))

    def scores(self, label: str = "Score") -> Axis:
        direction = " (lower is better)" if self.lower_is_better else ""
        return Axis(label + direction, "percent" if self.shares else "number")

    def gaps(self, label: str) -> Axis:
        if self.shares:
            return Axis(f"{label}, in points", "points", covers=(0,))
        return Axis(label, covers=(0,))

    def score(self, score: float) -> str:
        return f"{score:.1%}" if self.shares else rounded(score)

    def gap(self, gap: float) -> str:
        return f"{rounded(100 * gap, 2)} points" if self.shares else rounded(gap)
