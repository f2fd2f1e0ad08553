"""Methods against models: the rank of each training run beside its method's."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evalclaims.report.figures.rows import MOST_ROWS, dots, row_panels
from evalclaims.report.figures.style import INK, PALETTE, named, not_drawn


def draw_replicates(replicates: pd.DataFrame, seed_crossings: pd.DataFrame | None = None) -> Figure:
    if replicates.empty:
        return not_drawn("Methods and their fitted models", replicates.attrs["skipped"])
    runs = named(replicates)
    methods = runs.drop_duplicates("name")
    top = methods.head(MOST_ROWS).reset_index(drop=True)
    figure, axes = row_panels(top["name"], len(methods), 2 if seed_crossings is None else 3)
    row = runs["name"].map(pd.Series(top.index, top["name"])).rename("row")
    counts = runs.groupby([row, "rank"]).size().reset_index(name="runs")
    area = 70 * counts["runs"] / counts["runs"].max()
    axes[0].scatter(
        counts["rank"], counts["row"], area, PALETTE[5], linewidths=0, label="fitted models"
    )
    dots(axes[0], top["method_rank"], INK, "method", marker="|", ms=9)
    axes[0].set(title="Rank in each training run", xlabel="rank")
    axes[0].xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes[1].barh(top.index, top["disagreement"], 0.6, color=PALETTE[0])
    axes[1].set(title="Runs ranked unlike their method", xlabel="share of runs", xlim=(0, 1))
    axes[1].xaxis.set_major_formatter(PercentFormatter(1))
    if seed_crossings is not None:
        _crossings(axes[2], seed_crossings)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _crossings(ax: Axes, crossings: pd.DataFrame) -> None:
    ax.clear()
    ax.axvspan(0, 1, color="#EEEEEE")
    runs, *_ = ax.hist(crossings["p_star"].dropna(), bins=16, color=PALETTE[1])
    ax.set(
        title="Where the tuned pair crosses",
        xlabel="p* (a real mix only where shaded)",
        ylabel="runs",
        ylim=(0, np.max(runs) + 1),
    )
    ax.spines["left"].set_visible(True)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
