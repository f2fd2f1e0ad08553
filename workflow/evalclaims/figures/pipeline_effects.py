"""The pipeline paper's Figure 2: the change from the baseline, task by task."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_FACETS, MOST_ROWS, dots, facets, label_rows, whiskers
from evalclaims.figures.style import GREY, PALETTE, label, not_drawn


def draw(pipeline_effects: pd.DataFrame) -> Figure:
    attrs, means = pipeline_effects.attrs, pipeline_effects[pipeline_effects["model"].isna()]
    if means.empty:
        reason = attrs.get("skipped", "No model ran under both the baseline and another pipeline.")
        return not_drawn("Effects of pipelines", reason)
    axis = f"change from the baseline ({label(attrs['baseline'])}), mean over shared models"
    if attrs["by_task"]:
        return _clouds(means, axis)
    means = means.sort_values(["models", "effect"], ascending=False, kind="stable")
    if means["task"].isna().all():
        names = means["pipeline"] + " (" + means["models"].astype("str") + ")"
        panels = {"Each pipeline (and its shared models)": means.assign(name=names)}
    else:
        means = means.assign(name=means["task"].fillna("all tasks"))
        panels = {
            label(str(name)) + _mark(rows.iloc[0]): rows.sort_values("task", na_position="first")
            for name, rows in means.groupby("pipeline", sort=False)
        }
    shown = [*panels.items()][:MOST_FACETS]
    names, most = pd.concat(rows["name"] for _, rows in shown), max(len(r) for _, r in shown)
    figure, axes = facets(len(shown), names, min(most, MOST_ROWS))
    for ax, (title, rows) in zip(axes, shown, strict=True):
        _effects(ax, rows.head(MOST_ROWS).reset_index(drop=True))
        ax.set_title(title, size=9)
    cut = len(panels) > MOST_FACETS or most > MOST_ROWS
    level = f"{attrs['confidence']:.0%} interval{'; the table has more' * cut}"
    figure.supxlabel(f"{axis}\n{level}", size=9)
    return figure


def _mark(row: pd.Series) -> str:
    if row["sign_differs_clearly"]:
        return "\nsign differs between tasks"
    return "\nsign differs, but not significantly" if row["sign_differs"] else ""


def _effects(ax: Axes, rows: pd.DataFrame) -> None:
    up, down = rows["effect_low"] > 0, rows["effect_high"] < 0
    for chosen, colour in ((up, PALETTE[0]), (down, PALETTE[1]), (~up & ~down, GREY)):
        part = rows[chosen]
        whiskers(ax, part["effect"], part["effect_low"], part["effect_high"], colour)
    ax.axvline(0, color=GREY, lw=0.6)
    label_rows(ax, rows["name"])


def _clouds(means: pd.DataFrame, axis: str) -> Figure:
    """Where each task has pipelines of its own, a dot for each."""
    tasks = means["task"].unique()[:MOST_ROWS]
    figure, (ax,) = facets(1, tasks, len(tasks))
    figure.set_figwidth(figure.get_figwidth() + 2.5)
    effects = means["effect"].set_axis(pd.Index(tasks).get_indexer(means["task"]))
    dots(ax, effects[effects.index >= 0], PALETTE[0], ms=2.5, alpha=0.3, mew=0)
    ax.axvline(0, color=GREY, lw=0.6)
    ax.set(title="A dot for each of the task's pipelines", xlabel=axis)
    label_rows(ax, tasks)
    return figure
