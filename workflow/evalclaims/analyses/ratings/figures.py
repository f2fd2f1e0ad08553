"""Ratings and ranks with their intervals, and ranks in other pools of opponents."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.analyses.ratings.facts import SIDE, RatingFacts
from evalclaims.analyses.ratings.shown import POOLS, other_judges, places_gained
from evalclaims.report.figures.rows import (
    MOST_ROWS,
    bars,
    dots,
    label_rows,
    row_panels,
    whiskers,
    whole_ticks,
)
from evalclaims.report.figures.style import (
    BLUE,
    GREEN,
    GREY,
    PINK,
    RED,
    ROW_INCHES,
    canvas,
    label_inches,
    legend_below,
)
from evalclaims.stats.units import percent


def draw_ratings(ratings: pd.DataFrame, rating_pools: pd.DataFrame) -> Figure:
    top = ratings.dropna(subset="rank").head(MOST_ROWS)
    figure, (elo, ranks, pools) = row_panels(top["model"], len(ratings), 3)
    whiskers(elo, top["rating"], top["rating_low"], top["rating_high"], BLUE)
    whiskers(ranks, top["rank"], top["rank_low"], top["rank_high"], BLUE)
    facts = RatingFacts.of(ratings)
    level, rating = percent(facts.confidence), "Adjusted rating" if facts.controls else "Rating"
    elo.set(title=f"{rating}, {level} interval", xlabel="Elo scale, mean 1000")
    ranks.set(title=f"Rank, joint {level} interval", xlabel="rank")
    title = "In other pools" + (", unadjusted" if facts.controls else "")
    pools.set(title=title, xlabel="places gained among those that remain")
    pools.axvline(0, color=GREY, lw=0.6)
    for (change, name, offset), colour in zip(POOLS, (RED, GREEN, PINK), strict=True):
        span = places_gained(rating_pools, change, top["model"]).dropna()
        pools.hlines(span.index + offset, span["min"], span["max"], colour, lw=2, label=name)
    whole_ticks(ranks)
    whole_ticks(pools)
    legend_below(figure)
    return figure


def draw_rating_judges(rating_judges: pd.DataFrame) -> Figure:
    judges = other_judges(rating_judges)
    figure, (ax,) = row_panels(judges, len(judges), 1)
    rows = rating_judges[rating_judges["judge"].isin(judges)]
    dots(ax, rows["change"].set_axis(rows["judge"].map(judges.index)), BLUE, alpha=0.5)
    ax.set(title="A dot per model", xlabel="change of rating")
    return figure


def draw_rating_controls(rating_controls: pd.DataFrame, rating_shifts: pd.DataFrame) -> Figure:
    controls, top = rating_controls["control"], rating_shifts.head(MOST_ROWS // 2)
    heights = [len(controls) + 1, len(top) + 1]
    figure = canvas(4.6 + label_inches([*controls, *top["model"]]), 2 + ROW_INCHES * sum(heights))
    effects, moves = figure.subplots(2, height_ratios=heights)
    value, low, high = (rating_controls[f"coefficient{end}"] for end in ("", "_low", "_high"))
    whiskers(effects, value, low, high, BLUE)
    bars(moves, top["shift"], BLUE)
    forms = dict.fromkeys(
        "being on the left" if name == SIDE else "(a - b) / (a + b)" for name in controls
    )
    level = percent(RatingFacts.of(rating_controls).confidence)
    effects.set(
        title=f"Effect on a vote, {level} interval", xlabel=f"log odds for {', or '.join(forms)}"
    )
    moves.set(
        title=f"Who moves most: {len(top)} of {len(rating_shifts):,} models",
        xlabel="adjusted rating minus plain rating",
        ylabel="",
    )
    for ax, names in ((effects, controls), (moves, top["model"])):
        label_rows(ax, names)
        ax.axvline(0, color=GREY, lw=0.6)
    return figure
