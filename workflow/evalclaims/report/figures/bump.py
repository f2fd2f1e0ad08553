"""Bump plots: each model's place as a condition changes."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from evalclaims.report.figures.style import INK, ROW_INCHES, label, label_inches
from evalclaims.report.sweeps import named

# A panel of its own grows to this many lines. Beyond it, the best are drawn.
MOST_LINES = 150


def panel_size(sweep: pd.DataFrame) -> tuple[float, float]:
    """Inches for a bump plot labelled at both ends."""
    names = named(sweep)["name"].unique()
    return 5.4 + 2 * label_inches(names), max(3.0, 1.5 + ROW_INCHES * min(len(names), MOST_LINES))


def _eased(lines: pd.DataFrame, x: str) -> pd.Series:
    """Slant each step a little: on a fine grid, two lines that swap would hide each other."""
    places = lines.pivot(index=x, columns="name", values="place")
    steps = np.arange(len(places))
    to_nearer_end = np.minimum(steps, steps[::-1])
    reach = to_nearer_end.clip(max=len(steps) // 60)
    window = np.abs(steps[:, None] - steps) <= reach[:, None]
    eased = window @ places.to_numpy() / window.sum(axis=1, keepdims=True)
    at = places.index.get_indexer(lines[x]), places.columns.get_indexer(lines["name"])
    return pd.Series(eased[at], lines.index)


def bump(
    ax: Axes,
    lines: pd.DataFrame,
    x: str,
    palette: dict[str, str],
    *,
    total: int,
    both_ends: bool,
    bold: Collection[str] = (),
) -> None:
    """Draw the rows of `lines_to_draw`. Names are tick labels, so none overlaps or is cut off."""
    few_steps = lines[x].nunique() <= 15
    lines = lines.assign(height=lines["place"] if few_steps else _eased(lines, x))
    crowd, is_bold = lines["crowd"], lines["name"].isin(bold)
    coloured = {"hue": "hue", "palette": palette}
    layers: list[tuple[pd.DataFrame, dict[str, Any]]] = [
        (lines[crowd], {"lw": 0.6, "color": "#C4C4C4"}),
        (lines[~crowd & ~is_bold], {"lw": 1.1, "alpha": 0.75 if bold else 1, **coloured}),
        (lines[is_bold], {"lw": 2.6, **coloured}),
    ]
    marks = {"marker": "o" if few_steps else None, "ms": 4, "clip_on": False, "legend": False}
    for rows, look in layers:
        if len(rows):
            sns.lineplot(
                rows, x=x, y="height", units="name", estimator=None, ax=ax, **marks, **look
            )
    first = lines[lines[x] == lines[x].min()].sort_values("place")
    last = lines[lines[x] == lines[x].max()].sort_values("place")
    count = len(first)
    ax.set(xlim=(lines[x].min(), lines[x].max()), ylim=(count + 0.6, 0.4))
    ax.set_ylabel("Rank" if count == total else f"Rank among {count} of {total:,} models")
    ax.spines["left"].set_visible(False)
    left = [f"{label(row.name)}  (#{row.place})" for row in first.itertuples()]
    ax.set_yticks(first["place"], left if both_ends else first["place"])
    ax.tick_params(axis="y", length=0, pad=6)
    right = ax.secondary_yaxis("right")
    right.spines["right"].set_visible(False)
    right.set_yticks(last["place"], [label(name) for name in last["name"]])
    right.tick_params(length=0, pad=6, labelcolor=INK)
    for text, name in zip(right.get_yticklabels(), last["name"], strict=True):
        text.set_fontweight("bold" if name in bold else "normal")
