"""Panel (b): ranks as the task mix changes."""

from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalclaims.figures.bump import MOST_LINES, bump, leading, panel_size
from evalclaims.figures.style import INK, LABEL_POINTS, canvas, colours, explain_skip, label
from evalclaims.table import system_names

TITLE = "Ranks under reweighting"


def panel(
    ax: Axes,
    reweighting: pd.DataFrame,
    crossings: pd.DataFrame,
    leak: pd.DataFrame | None,
    palette: dict[str, str],
    most: int,
    letter: str = "",
) -> None:
    if reweighting.empty:
        return explain_skip(ax, letter + TITLE, reweighting.attrs["skipped"])
    marked = crossings[crossings["marked"]]
    pair = [*system_names(marked, "_a"), *system_names(marked, "_b")]
    p_now = reweighting.attrs["p_now"]
    lines = leading(_without_tied_ends(reweighting), "p", p_now, most, pair)
    total = reweighting["position"].max()
    bump(ax, lines, "p", palette, total=total, both_ends=not letter, bold=pair)
    ax.set_xlim(0, 1)
    ax.axvline(p_now, color=INK, linewidth=0.7, linestyle=":", zorder=0)
    if pair:
        _mark(ax, lines[lines["name"].isin(pair)], marked["p_star"].iloc[0])
    focus = label(reweighting["focus"].iloc[0])
    notes = [f"Dotted: the benchmark's own weight, {p_now:.2g}."]
    if leak is not None:
        notes += leak.attrs["notes"]
    notes += crossings.attrs["notes"]
    ax.set_title(letter + TITLE, pad=16)
    ax.set_xlabel(fill(f"Weight p of {focus}", 55))
    ax.annotate(
        "\n".join(fill(" ".join(map(label, note.split())), 52) for note in notes),
        (0.5, 0),
        xycoords=ax.xaxis.label,
        xytext=(0, -3),
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize=LABEL_POINTS - 1,
        color="#555555",
    )


def _without_tied_ends(sweep: pd.DataFrame) -> pd.DataFrame:
    """Leave out p = 0 or 1 where more models tie than just inside it.

    A small task ties many, and breaking those ties would send lines to other lines' labels.
    """
    distinct = sweep.groupby("p")["rank"].nunique()
    inside = distinct.iloc[1:-1]
    if len(inside) < 2:
        return sweep
    tied = [p for p, near in ((0, 0), (1, -1)) if distinct[p] < inside.iloc[near]]
    return sweep[~sweep["p"].isin(tied)]


def _mark(ax: Axes, pair: pd.DataFrame, p_star: float) -> None:
    distance = (pair["p"] - p_star).abs()
    place = pair.loc[distance == distance.min(), "place"].mean()
    ax.axvline(p_star, color=INK, linewidth=0.8, linestyle="--")
    ax.plot(p_star, place, "o", ms=10, mfc="none", mec=INK, mew=1.4, zorder=5, clip_on=False)
    ax.annotate(
        f"p* = {p_star:.3f}",
        (min(max(p_star, 0.1), 0.9), 1),
        xycoords=ax.get_xaxis_transform(),
        xytext=(0, 2),
        textcoords="offset points",
        ha="center",
        va="bottom",
        fontsize=LABEL_POINTS,
    )


def draw(
    reweighting: pd.DataFrame,
    crossings: pd.DataFrame,
    noise: pd.DataFrame,
    leak: pd.DataFrame | None = None,
) -> Figure:
    width, height = panel_size(reweighting)
    figure = canvas(width, height + 0.5)
    panel(figure.subplots(), reweighting, crossings, leak, colours(noise, reweighting), MOST_LINES)
    return figure
