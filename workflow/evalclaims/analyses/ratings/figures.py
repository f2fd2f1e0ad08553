"""Ratings and ranks with their intervals, and ranks in other pools of opponents."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evalclaims.report.figures.rows import MOST_ROWS, dots, row_panels, whiskers
from evalclaims.report.figures.style import GREY, PALETTE, not_drawn

POOLS = {"drop": "an opponent dropped", "duplicate": "one duplicated", "top": "the top k alone"}


def draw_ratings(ratings: pd.DataFrame, rating_pools: pd.DataFrame) -> Figure:
    top = ratings.dropna(subset="rank").head(MOST_ROWS)
    if top.empty:
        return not_drawn("Ratings", " ".join(ratings.attrs["warnings"]))
    figure, (elo, ranks, pools) = row_panels(top["model"], len(ratings), 3)
    whiskers(elo, top["rating"], top["rating_low"], top["rating_high"], PALETTE[0])
    whiskers(ranks, top["rank"], top["rank_low"], top["rank_high"], PALETTE[0])
    level = f"{ratings.attrs['confidence']:.0%}"
    elo.set(title=f"Rating, {level} interval", xlabel="Elo scale, mean 1000")
    ranks.set(title=f"Rank, joint {level} interval", xlabel="rank")
    pools.set(title="In other pools", xlabel="places gained among those that remain")
    pools.axvline(0, color=GREY, lw=0.6)
    moves = rating_pools.assign(
        row=rating_pools["model"].map(pd.Series(top.index, top["model"])),
        gain=rating_pools["rank_before"] - rating_pools["rank"],
    )
    for number, (change, name) in enumerate(POOLS.items()):
        span = moves[moves["change"] == change].groupby("row")["gain"].agg(["min", "max"])
        height = span.index.to_numpy(float) + 0.25 * (number - 1)
        pools.hlines(height, span["min"], span["max"], PALETTE[1 + number], lw=2, label=name)
    for ax in (ranks, pools):
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    figure.legend(loc="outside lower right", ncols=3, frameon=False)
    return figure


def draw_rating_judges(rating_judges: pd.DataFrame) -> Figure:
    judges = list(rating_judges["judge"].unique()[1:])
    figure, (ax,) = row_panels(judges, len(judges), 1)
    rows = rating_judges[rating_judges["judge"].isin(judges)]
    dots(ax, rows["change"].set_axis(rows["judge"].map(judges.index)), PALETTE[0], alpha=0.5)
    ax.set(title="A dot per model", xlabel="change of rating")
    return figure
