"""What it takes to erase the leader's lead over each other model."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_ROWS, dots, row_panels
from evalclaims.figures.style import GREY, INK, LABEL_POINTS, PALETTE, label, not_drawn
from evalclaims.table import system_names


def draw(
    leaderboard: pd.DataFrame, tipping_points: pd.DataFrame, noise_flips: pd.DataFrame
) -> Figure:
    leader = system_names(leaderboard).iloc[0]
    leads = tipping_points[system_names(tipping_points, "_a") == leader]
    several_tasks = tipping_points.attrs["tasks"] > 1
    if leads.empty or not (several_tasks or len(noise_flips)):
        reason = "It needs two models, and several tasks or right-or-wrong items."
        return not_drawn("What erases the lead", reason)
    shown = leads.head(MOST_ROWS).reset_index(drop=True)
    names = system_names(shown, "_b")
    figure, axes = row_panels(names, len(leads), 2 * several_tasks + (not noise_flips.empty))
    figure.suptitle(f"The lead of {label(leader)} over each model", x=0.01, ha="left", size=10)
    if several_tasks:
        _gaps(axes[0], shown, tipping_points.attrs["tolerance"])
        _threshold(axes[1], shown["shift"], "Weight moved that erases it", "share of all weight")
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
    if not noise_flips.empty:
        own = noise_flips[system_names(noise_flips, "_a") == leader]
        critical = names.map(own["eta_critical"].groupby(system_names(own, "_b")).first())
        _threshold(axes[-1], critical, "Label noise with a 5% risk", "flip rate η")
    return figure


def _gaps(ax: Axes, rows: pd.DataFrame, tolerance: float) -> None:
    ax.axvline(0, color=INK, linewidth=0.7)
    dots(ax, rows["gap"], PALETTE[0], "as measured")
    if rows["gap_crossfit"].notna().any():
        dots(ax, rows["gap_crossfit"], PALETTE[1], "worst mix, cross-fitted", marker="D", ms=3.5)
    dots(ax, rows["gap_worst"], GREY, "worst mix on these items (overstates)", marker="|", ms=7)
    ax.set(title=f"Gap, weights within a factor of {tolerance:g}", xlabel="gap")


def _threshold(ax: Axes, values: pd.Series, title: str, unit: str) -> None:
    dots(ax, values, PALETTE[0], clip_on=False)
    ax.set(title=title, xlabel=unit, xlim=(0, 1))
    for row in values.index[np.isinf(values)]:
        ax.text(1, row, "never", ha="right", va="center", fontsize=LABEL_POINTS - 1, color=GREY)
