"""The transfer paper's Table 1 and Figure 1, with intervals and the noise ceiling."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from evalclaims.report.figures.rows import MOST_ROWS, dots, row_panels, whiskers
from evalclaims.report.figures.style import GREY, INK, PALETTE, canvas, label, label_inches


def draw_transfer(transfer: pd.DataFrame) -> Figure:
    whole = transfer[transfer["level"] == "average"].sort_values("kendall", kind="stable")
    rows = whole.head(MOST_ROWS).reset_index(drop=True)
    figure, (agreement, choice) = row_panels(rows["target"], len(whole), 2)
    whiskers(agreement, rows["kendall"], rows["kendall_low"], rows["kendall_high"], PALETTE[0])
    if rows["kendall_ceiling"].notna().any():
        dots(agreement, rows["kendall_ceiling"], INK, "noise ceiling", marker="|", ms=9)
    agreement.axvline(0, color=GREY, lw=0.6)
    agreement.set(
        title="Agreement with the source's ranking",
        xlabel=f"Kendall's τ, {transfer.attrs['confidence']:.0%} interval",
        xlim=(None, 1.03),
    )
    choice.hlines(rows.index, rows["winner_score"], rows["best_score"], GREY, linewidth=1.4)
    dots(choice, rows["best_score"], PALETTE[2], "best on the target", ms=7)
    dots(choice, rows["winner_score"], PALETTE[1], "the source's winner")
    choice.set(title="Regret", xlabel="score on the target")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


MOST_CELLS, CELL_INCHES = 40, 0.3


def draw_transfer_heatmap(transfer: pd.DataFrame) -> Figure:
    targets = transfer["target"].unique()[:MOST_CELLS]
    grids = {
        level: rows.pivot(index="target", columns="source", values="spearman").reindex(targets)
        for level, rows in transfer.groupby("level")
    }
    grids = {level: grid.iloc[:, :MOST_CELLS] for level, grid in grids.items()}
    widths = [grid.shape[1] for grid in grids.values()]
    figure = canvas(
        1.6 + label_inches(targets) + CELL_INCHES * max(sum(widths) + len(widths), 8),
        1 + label_inches(transfer["source"].unique()) + CELL_INCHES * max(len(targets), 3),
    )
    axes = figure.subplots(1, len(grids), squeeze=False, sharey=True, width_ratios=widths)[0]
    for ax, grid in zip(axes, grids.values(), strict=True):
        image = _cells(ax, grid)
    axes[0].set_yticks(range(len(targets)), map(label, targets))
    cut = max(transfer["target"].nunique(), transfer["source"].nunique() - 1) > MOST_CELLS
    axes[0].set_ylabel("target")
    figure.supxlabel(
        f"source (at most {MOST_CELLS} of each are shown)" if cut else "source", size=9
    )
    figure.colorbar(image, ax=axes, label="Spearman's ρ", fraction=0.04, aspect=30)
    return figure


def _cells(ax: Axes, grid: pd.DataFrame) -> AxesImage:
    values = grid.to_numpy(float)
    image = ax.imshow(values, "RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="none")
    for row, column in zip(*np.nonzero(~np.isnan(values)), strict=True):
        value = values[row, column]
        text, colour = f"{value:.2f}".replace("0.", "."), "white" if abs(value) > 0.6 else INK
        ax.text(column, row, text, size=6.5, c=colour, ha="center", va="center", in_layout=False)
    ax.set_xticks(range(grid.shape[1]), map(label, grid.columns), rotation=90)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return image


MOST_PANELS, COLUMNS = 12, 4


def draw_transfer_scatter(transfer_scores: pd.DataFrame, transfer: pd.DataFrame) -> Figure:
    whole = transfer[transfer["level"] == "average"].sort_values("kendall", kind="stable")
    shown = whole.head(MOST_PANELS)
    rows = ceil(len(shown) / COLUMNS)
    columns = ceil(len(shown) / rows)
    figure = canvas(0.8 + 2.1 * max(columns, 2), 0.8 + 1.9 * rows)
    for number, cell in enumerate(shown.itertuples(), 1):
        ax = figure.add_subplot(rows, columns, number)
        points = transfer_scores[transfer_scores["target"] == cell.target]
        x, y, many = points["source_score"], points["target_score"], len(points) > 200
        ax.scatter(x, y, 3 if many else 12, PALETTE[0], lw=0, alpha=0.6, rasterized=many)
        best = ax.scatter(x[y == y.max()], y[y == y.max()], 45, PALETTE[2], lw=0)
        winner = ax.scatter(x[x == x.max()], y[x == x.max()], 18, PALETTE[1], lw=0)
        ax.set_title(f"{label(cell.target)[:28]}\nτ = {cell.kendall:.2f}", size=9)
    part = f" (the {len(shown)} least predictable)" * (len(shown) < len(whole))
    figure.supxlabel("source average", size=9)
    figure.supylabel(f"target score{part}", size=9)
    names = ["the source's winner", "best on the target"]
    figure.legend([winner, best], names, loc="outside upper center", ncols=2, frameon=False)
    return figure
