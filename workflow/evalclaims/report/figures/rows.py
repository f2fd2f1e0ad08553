"""Dot plots with a labelled row per model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evalclaims.report.figures.style import ROW_INCHES, canvas, label, label_inches

MOST_ROWS = 40


def row_panels(names: Sequence[str], total: int, panels: int) -> tuple[Figure, list[Axes]]:
    """Panels side by side, in which row i of a table lies at height i, from the top."""
    figure = canvas(0.6 + 2.8 * panels + label_inches(names), 1.4 + ROW_INCHES * max(len(names), 4))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for ax in axes:
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.set_yticks([])
        full_width = ax.get_yaxis_transform()
        ax.hlines(range(len(names)), 0, 1, "#EEEEEE", lw=0.6, zorder=0, transform=full_width)
        ax.spines["left"].set_visible(False)
    label_rows(axes[0], names)
    if total > len(names):
        axes[0].set_ylabel(f"The first {len(names)} of {total:,}")
    return figure, axes


def label_rows(ax: Axes, names: Sequence[str]) -> None:
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_yticks(range(len(names)), map(label, names))
    ax.tick_params(axis="y", length=0)


def whole_ticks(ax: Axes) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def dots(ax: Axes, x: pd.Series, colour: str, name: str | None = None, **look: Any) -> None:
    """A dot for each finite value, at the height of its index."""
    finite = x.astype(float).replace([np.inf, -np.inf], np.nan)
    ax.plot(finite, x.index, c=colour, label=name, **{"marker": "o", "ms": 4, "ls": "", **look})


def bars(ax: Axes, x: pd.Series, colour: str, name: str | None = None) -> None:
    """A bar for each value, at the height of its index."""
    look = {"color": colour, "saturation": 1, "width": 0.6, "label": name, "legend": False}
    sns.barplot(
        x=x.to_numpy(float), y=x.index, orient="y", native_scale=True, errorbar=None, ax=ax, **look
    )


def whiskers(
    ax: Axes, x: pd.Series, low: pd.Series, high: pd.Series, colour: str, name: str | None = None
) -> None:
    ax.hlines(x.index, low.astype(float), high.astype(float), colour, linewidth=1.4)
    dots(ax, x, colour, name)
