"""Ratings and ranks with their intervals, and ranks in other pools of opponents."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.analyses.ratings.facts import RatingFacts
from evalclaims.report.figures.rows import MOST_ROWS, dots, row_panels, whiskers, whole_ticks
from evalclaims.report.figures.style import (
    BLUE,
    GREEN,
    GREY,
    PINK,
    RED,
    legend_below,
)
from evalclaims.stats.units import percent

# Each change of the pool, with its name, its colour and its height within a model's row.
POOLS = (
    ("drop", "an opponent dropped", RED, -0.25),
    ("duplicate", "one duplicated", GREEN, 0),
    ("top", "the top k alone", PINK, 0.25),
)


def draw_ratings(ratings: pd.DataFrame, rating_pools: pd.DataFrame) -> Figure:
    top = ratings.dropna(subset="rank").head(MOST_ROWS)
    figure, (elo, ranks, pools) = row_panels(top["model"], len(ratings), 3)
    whiskers(elo, top["rating"], top["rating_low"], top["rating_high"], BLUE)
    whiskers(ranks, top["rank"], top["rank_low"], top["rank_high"], BLUE)
    level = percent(RatingFacts.of(ratings).confidence)
    elo.set(title=f"Rating, {level} interval", xlabel="Elo scale, mean 1000")
    ranks.set(title=f"Rank, joint {level} interval", xlabel="rank")
    pools.set(title="In other pools", xlabel="places gained among those that remain")
    pools.axvline(0, color=GREY, lw=0.6)
    moves = rating_pools.assign(
        row=rating_pools["model"].map(pd.Series(top.index, top["model"])),
        gain=rating_pools["rank_before"] - rating_pools["rank"],
    )
    for change, name, colour, offset in POOLS:
        span = moves[moves["change"] == change].groupby("row")["gain"].agg(["min", "max"])
        pools.hlines(span.index + offset, span["min"], span["max"], colour, lw=2, label=name)
    whole_ticks(ranks)
    whole_ticks(pools)
    legend_below(figure)
    return figure


def draw_rating_judges(rating_judges: pd.DataFrame) -> Figure:
    judges = list(rating_judges["judge"].unique()[1:])  # the first is what the others change
    figure, (ax,) = row_panels(judges, len(judges), 1)
    rows = rating_judges[rating_judges["judge"].isin(judges)]
    dots(ax, rows["change"].set_axis(rows["judge"].map(judges.index)), BLUE, alpha=0.5)
    ax.set(title="A dot per model", xlabel="change of rating")
    return figure
