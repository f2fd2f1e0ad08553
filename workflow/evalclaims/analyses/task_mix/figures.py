"""Panel (b): ranks as the task mix changes."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalclaims.data.table import system_names
from evalclaims.report.figures.bump import MOST_LINES, bump, leading, panel_size
from evalclaims.report.figures.rows import MOST_ROWS, dots, row_panels
from evalclaims.report.figures.style import (
    GREY,
    INK,
    LABEL_POINTS,
    PALETTE,
    canvas,
    colours,
    explain_skip,
    label,
    not_drawn,
)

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


def draw_reweighting(
    reweighting: pd.DataFrame,
    crossings: pd.DataFrame,
    noise: pd.DataFrame,
    leak: pd.DataFrame | None = None,
) -> Figure:
    width, height = panel_size(reweighting)
    figure = canvas(width, height + 0.5)
    panel(figure.subplots(), reweighting, crossings, leak, colours(noise, reweighting), MOST_LINES)
    return figure


def draw_fragility(
    leaderboard: pd.DataFrame, tipping_points: pd.DataFrame, noise_flips: pd.DataFrame
) -> Figure:
    leader = system_names(leaderboard).iloc[0]
    leads = tipping_points[system_names(tipping_points, "_a") == leader]
    several_tasks = tipping_points.attrs["tasks"] > 1
    if leads.empty or not (several_tasks or len(noise_flips)):
        reason = "It needs two models, and several tasks or right-or-wrong items."
        return not_drawn("What erases the lead", reason)
    shown = leads.head(MOST_ROWS).reset_index(drop=True)
    names = system_names(shown, "_b")
    figure, axes = row_panels(names, len(leads), 2 * several_tasks + (not noise_flips.empty))
    figure.suptitle(f"The lead of {label(leader)} over each model", x=0.01, ha="left", size=10)
    if several_tasks:
        _gaps(axes[0], shown, tipping_points.attrs["tolerance"])
        _threshold(axes[1], shown["shift"], "Weight moved that erases it", "share of all weight")
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
    if not noise_flips.empty:
        own = noise_flips[system_names(noise_flips, "_a") == leader]
        critical = names.map(own["eta_critical"].groupby(system_names(own, "_b")).first())
        _threshold(axes[-1], critical, "Label noise with a 5% risk", "flip rate η")
    return figure


def _gaps(ax: Axes, rows: pd.DataFrame, tolerance: float) -> None:
    ax.axvline(0, color=INK, linewidth=0.7)
    dots(ax, rows["gap"], PALETTE[0], "as measured")
    if rows["gap_crossfit"].notna().any():
        dots(ax, rows["gap_crossfit"], PALETTE[1], "worst mix, cross-fitted", marker="D", ms=3.5)
    dots(ax, rows["gap_worst"], GREY, "worst mix on these items (overstates)", marker="|", ms=7)
    ax.set(title=f"Gap, weights within a factor of {tolerance:g}", xlabel="gap")


def _threshold(ax: Axes, values: pd.Series, title: str, unit: str) -> None:
    dots(ax, values, PALETTE[0], clip_on=False)
    ax.set(title=title, xlabel=unit, xlim=(0, 1))
    for row in values.index[np.isinf(values)]:
        ax.text(1, row, "never", ha="right", va="center", fontsize=LABEL_POINTS - 1, color=GREY)
