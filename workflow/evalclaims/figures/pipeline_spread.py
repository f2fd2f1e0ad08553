"""Each model's range over pipelines, beside sampling error, other models and variance shares."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalclaims.figures.rows import MOST_ROWS, dots, row_panels, whiskers
from evalclaims.figures.style import GREY, INK, PALETTE, explain_skip, not_drawn

SHARES = "Share of variance"


def draw(pipeline_spread: pd.DataFrame, pipeline_variance: pd.DataFrame) -> Figure:
    rows = pipeline_spread.dropna(subset="spread")
    if rows.empty:
        reason = pipeline_spread.attrs.get("skipped", "No model has two pipelines.")
        return not_drawn("Spread over pipelines", reason)
    key = "task" if "task" in rows else "model"
    rows = rows.groupby(key, sort=False).median(numeric_only=True).reset_index()
    top = rows.head(MOST_ROWS)
    figure, (scores, spreads, shares) = row_panels(top[key], len(rows), 3)
    whiskers(scores, top["score_median"], top["score_min"], top["score_max"], PALETTE[0])
    of = ", median over models" if key == "task" else ""
    scores.set(title="Worst, median and best pipeline", xlabel=f"score{of}")
    spreads.barh(top.index, top["spread"], 0.6, color=PALETTE[5], label="spread over pipelines")
    dots(spreads, top["spread_noise"], INK, "from sampling error alone", marker="|", ms=9)
    dots(spreads, top["model_gap"], PALETTE[1], "gap to the nearest model", clip_on=False)
    spreads.set(title="Spread", xlabel=f"difference in score{of}", xlim=(0, None))
    if pipeline_variance["share"].isna().all():
        shares.clear()
        explain_skip(shares, SHARES, pipeline_variance["note"].iloc[0], 36)
    elif key == "task":
        _stacked(shares, pipeline_variance, top["task"])
    else:
        _shares(shares, pipeline_variance)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _shares(ax: Axes, table: pd.DataFrame) -> None:
    ax.clear()
    whiskers(ax, table["share"], table["share_low"], table["share_high"], PALETTE[2])
    level = f"{table.attrs['confidence']:.0%} interval"
    ax.set(title=SHARES, xlabel=level, xlim=(-0.03, 1.03), ylim=(2.6, -0.6))
    ax.set_yticks(table.index, table["component"])
    ax.xaxis.set_major_formatter(PercentFormatter(1))


def _stacked(ax: Axes, table: pd.DataFrame, tasks: pd.Series) -> None:
    shares = table.pivot(index="task", columns="component", values="share").reindex(tasks)
    left = 0 * shares["model"]
    for name, colour in (("model", PALETTE[2]), ("pipeline", PALETTE[4]), ("interaction", GREY)):
        ax.barh(tasks.index, shares[name], 0.6, left, color=colour, label=name)
        left = left + shares[name]
    ax.set(title=SHARES, xlim=(0, 1))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
