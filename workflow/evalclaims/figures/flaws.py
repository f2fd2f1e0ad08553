"""Scores with and without the flawed items."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_ROWS, dots, row_panels, whiskers
from evalclaims.figures.style import INK, PALETTE, named, not_drawn


def draw(flaw_bias: pd.DataFrame) -> Figure:
    if flaw_bias.empty:
        return not_drawn("Bias from flawed items", flaw_bias.attrs["skipped"])
    overall = flaw_bias[flaw_bias["flaw"].isna()]
    top = named(overall.head(MOST_ROWS)).reset_index(drop=True)
    figure, (scores, bias) = row_panels(top["name"], len(overall), 2)
    whiskers(
        scores, top["score_clean"], top["clean_low"], top["clean_high"], PALETTE[0], "sound items"
    )
    dots(scores, top["score"], PALETTE[1], "all items", marker="D", ms=3.5)
    scores.set(title="Score", xlabel="score")
    bias.axvline(0, color=INK, linewidth=0.7)
    whiskers(bias, top["bias"], top["bias_low"], top["bias_high"], PALETTE[1])
    bias.set(title="Bias from flawed items", xlabel="all items minus sound items")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
