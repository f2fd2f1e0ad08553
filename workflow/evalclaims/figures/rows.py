"""Dot plots with a labelled row per model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalclaims.figures.style import ROW_INCHES, canvas, label, label_inches

MOST_ROWS = 40


def row_panels(names: Sequence[str], total: int, panels: int) -> tuple[Figure, list[Axes]]:
    """Panels side by side, in which row i of a table lies at height i, from the top."""
    figure = canvas(0.6 + 2.8 * panels + label_inches(names), 1.4 + ROW_INCHES * max(len(names), 4))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for ax in axes:
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.set_yticks([])
        ax.hlines(
            range(len(names)), 0, 1, "#EEEEEE", lw=0.6, zorder=0, transform=ax.get_yaxis_transform()
        )
        ax.spines["left"].set_visible(False)
    axes[0].set_yticks(range(len(names)), map(label, names))
    axes[0].tick_params(axis="y", length=0)
    if total > len(names):
        axes[0].set_ylabel(f"The first {len(names)} of {total:,}")
    return figure, axes


def dots(ax: Axes, x: pd.Series, colour: str, name: str | None = None, **look: object) -> None:
    finite = x.astype(float).replace([np.inf, -np.inf], np.nan)
    ax.plot(finite, x.index, **{"marker": "o", "ms": 4, "ls": "", **look}, c=colour, label=name)  # type: ignore[arg-type]


def whiskers(
    ax: Axes, x: pd.Series, low: pd.Series, high: pd.Series, colour: str, name: str | None = None
) -> None:
    ax.hlines(x.index, low.astype(float), high.astype(float), colour, linewidth=1.4)
    dots(ax, x, colour, name)
