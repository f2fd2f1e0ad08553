"""Methods against models: the rank of each training run beside its method's."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evalclaims.report.figures.rows import MOST_ROWS, bars, dots, row_panels, whole_ticks
from evalclaims.report.figures.style import BLUE, INK, RED, SKY, legend_below
from evalclaims.report.sweeps import named


def draw_replicates(replicates: pd.DataFrame, seed_crossings: pd.DataFrame | None = None) -> Figure:
    runs = named(replicates)
    methods = runs.drop_duplicates("name")
    top = methods.head(MOST_ROWS).reset_index(drop=True)
    figure, axes = row_panels(top["name"], len(methods), 2 if seed_crossings is None else 3)
    row = runs["name"].map(pd.Series(top.index, top["name"])).rename("row")
    counts = runs.groupby([row, "rank"]).size().reset_index(name="runs")
    area = 70 * counts["runs"] / counts["runs"].max()
    axes[0].scatter(counts["rank"], counts["row"], area, SKY, lw=0, label="fitted models")
    dots(axes[0], top["method_rank"], INK, "method", marker="|", ms=9)
    axes[0].set(title="Rank in each training run", xlabel="rank")
    whole_ticks(axes[0])
    bars(axes[1], top["disagreement"], BLUE)
    axes[1].set(title="Runs ranked unlike their method", xlabel="share of runs", xlim=(0, 1))
    axes[1].xaxis.set_major_formatter(PercentFormatter(1))
    if seed_crossings is not None:
        _crossings(axes[2], seed_crossings)
    legend_below(figure)
    return figure


def _crossings(ax: Axes, crossings: pd.DataFrame) -> None:
    ax.clear()
    ax.relim()  # forget the height of the rows
    ax.axvspan(0, 1, color="#EEEEEE")
    sns.histplot(crossings, x="p_star", bins=16, color=RED, alpha=1, ax=ax)
    ax.set(title="Where the tuned pair crosses", ylabel="runs")
    ax.set_xlabel("p* (a real mix only where shaded)")
    ax.spines["left"].set_visible(True)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
