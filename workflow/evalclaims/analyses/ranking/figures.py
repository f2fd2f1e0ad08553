"""Scores and ranks with their intervals."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evalclaims.report.figures.rows import MOST_ROWS, row_panels, whiskers
from evalclaims.report.figures.style import GREY, PALETTE, named


def draw_leaderboard(leaderboard: pd.DataFrame) -> Figure:
    top = named(leaderboard.head(MOST_ROWS))
    figure, (scores, ranks) = row_panels(top["name"], len(leaderboard), 2)
    kinds = (
        ("could be first", top["could_be_first"], PALETTE[1]),
        ("cannot be first", ~top["could_be_first"] & top["rank"].notna(), PALETTE[0]),
        ("too few items to rank", top["rank"].isna(), GREY),
    )
    for name, chosen, colour in kinds:
        if chosen.any():
            rows = top[chosen]
            whiskers(scores, rows["score"], rows["score_low"], rows["score_high"], colour, name)
            whiskers(ranks, rows["rank"], rows["rank_low"], rows["rank_high"], colour)
    level = f"{leaderboard.attrs['confidence']:.0%}"
    scores.set(
        title=f"Score, {level} interval", xlabel=f"{leaderboard.attrs['weighting']} weighting"
    )
    ranks.set(title=f"Rank, joint {level} interval", xlabel="rank")
    ranks.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
