"""Saturation and outvoted answer keys, task by task."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalclaims.analyses.answer_keys.shares import KINDS, OUTVOTED, SATURATION, task_shares
from evalclaims.report.figures import style
from evalclaims.report.figures.rows import MOST_ROWS, bars, dots, row_panels


def draw_answer_keys(saturation: pd.DataFrame) -> Figure:
    shares = task_shares(saturation)
    top, voted = shares.head(MOST_ROWS), shares["outvoted"].notna().any()
    figure, axes = row_panels(list(top["task"]), len(shares), 2 if voted else 1)
    for (kind, name), colour, marker in zip(KINDS.items(), style.PALETTE, "oD|", strict=False):
        edge = 1.6 if marker == "|" else 0
        dots(axes[0], top[kind], colour, name, marker=marker, mew=edge, ms=7 if edge else 4.5)
    axes[0].set(title=SATURATION, xlim=(-0.03, 1.03))
    if voted:
        bars(axes[1], top["outvoted"], style.PINK)
        axes[1].set(title=OUTVOTED, ylabel="", ylim=axes[0].get_ylim(), yticks=[])
        axes[1].set_xlim(0, max(0.05, 1.05 * top["outvoted"].fillna(0).max()))
    for ax in axes:
        ax.set_xlabel("Share of the items")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.locator_params(axis="x", steps=[1, 2, 5, 10], nbins=6)
    figure.set_figwidth(max(figure.get_figwidth(), 5))  # room for the legend under one panel
    style.legend_below(figure)
    return figure
