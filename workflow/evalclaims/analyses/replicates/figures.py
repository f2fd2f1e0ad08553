"""Methods against models: the rank of each training run beside its method's."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalclaims.report.figures.rows import MOST_ROWS, bars, dots, row_panels, whole_ticks
from evalclaims.report.figures.style import BLUE, GREEN, GREY, INK, RED, SKY, legend_below
from evalclaims.report.sweeps import named

# The label and colour of each direction of a crossing.
DIRECTIONS = {
    "first to second": ("crosses as in the paper", GREEN),
    "second to first": ("crosses the other way", RED),
    "no crossing": ("does not cross", GREY),
}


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
    """A row per training run, with a dot at its p*."""
    ax.clear()
    ax.relim()  # forget the height of the methods' rows
    ax.axvspan(0, 1, color="#EEEEEE")
    for direction, (label, colour) in DIRECTIONS.items():
        runs = crossings[crossings["direction"] == direction]
        ax.plot(runs["p_star"], runs.index, "o", color=colour, label=f"{label} ({len(runs)})")
    ax.set(title="Where the tuned pair crosses", ylabel="training runs", yticks=[])
    ax.set_xlabel("p* (a real mix only where shaded)")
    ax.set_ylim(len(crossings) - 0.5, -0.5)
