"""The transfer paper's Figures 2 and 3: each group and task of the source against each target."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from evalclaims.figures.style import INK, canvas, label, label_inches

MOST_CELLS, CELL_INCHES = 40, 0.3


def draw(transfer: pd.DataFrame) -> Figure:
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
