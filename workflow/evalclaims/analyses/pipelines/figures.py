"""Each model's range over pipelines, beside sampling error, other models and variance shares."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalclaims.report.figures.rows import (
    MOST_FACETS,
    MOST_ROWS,
    dots,
    facets,
    label_rows,
    row_panels,
    whiskers,
)
from evalclaims.report.figures.style import (
    GREY,
    INK,
    PALETTE,
    explain_skip,
    label,
    named,
    not_drawn,
)

SHARES = "Share of variance"


def draw_pipeline_spread(pipeline_spread: pd.DataFrame, pipeline_variance: pd.DataFrame) -> Figure:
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


MOST_NAMED = 15


def draw_pipeline_scores(pipeline_scores: pd.DataFrame) -> Figure:
    table = pipeline_scores[pipeline_scores["items"] == "all"]
    groups = table.groupby(table.filter(["task", "model"]).columns.tolist())
    order = groups["score"].agg(["size", "max"]).reset_index().query("size > 1")
    if order.empty:
        return not_drawn("Scores by pipeline", "No model has two pipelines.")
    order = order.sort_values(["size", "max"], ascending=False, kind="stable")
    # With a panel per task and model, show different tasks.
    shown = order.drop_duplicates(order.columns[0]).head(MOST_FACETS).iloc[:, :-2]
    panels = {key: groups.get_group(key) for key in shown.itertuples(index=False, name=None)}
    names = [
        name for rows in panels.values() if len(rows) <= MOST_NAMED for name in rows["pipeline"]
    ]
    figure, axes = facets(len(panels), names, min(order["size"].max(), MOST_NAMED))
    for ax, (key, rows) in zip(axes, panels.items(), strict=True):
        rows = rows.sort_values("score", ascending=False, kind="stable", ignore_index=True)
        if len(rows) <= MOST_NAMED:
            whiskers(ax, rows["score"], rows["score_low"], rows["score_high"], PALETTE[0])
            label_rows(ax, rows["pipeline"])
        else:
            ax.fill_betweenx(rows.index, rows["score_low"], rows["score_high"], color="#CFE4F2")
            ax.plot(rows["score"], rows.index, color=PALETTE[0])
            ax.set(ylim=(len(rows), -1), yticks=[], ylabel=f"{len(rows):,} pipelines, best first")
        ax.set_title("\n".join(map(label, key)), size=9)
    cut = f"; {len(panels)} of {len(order):,} shown" * (len(order) > len(panels))
    figure.supxlabel(f"score, {pipeline_scores.attrs['confidence']:.0%} interval{cut}", size=9)
    return figure


def draw_pipeline_effects(pipeline_effects: pd.DataFrame) -> Figure:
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


TITLE = "Items with and without images"


def draw_pipeline_images(pipeline_scores: pd.DataFrame) -> Figure:
    table = named(pipeline_scores[pipeline_scores["items"] != "all"])
    if table.empty:
        return not_drawn(TITLE, "It needs items of both kinds, marked in `has_image`.")
    if "task" in table:
        table["name"] = table["task"] + ": " + table["name"]
    names = pd.Index(table["name"].unique())
    figure, (ax,) = row_panels(names[:MOST_ROWS], len(names), 1)
    figure.set_size_inches(figure.get_size_inches() * [1.3, 1.3])
    for (kind, rows), colour, step in zip(table.groupby("items"), PALETTE, (-1, 1), strict=False):
        rows = rows.set_axis(names.get_indexer(rows["name"]) + 0.16 * step)
        rows = rows[rows.index < MOST_ROWS - 0.5]
        whiskers(ax, rows["score"], rows["score_low"], rows["score_high"], colour, str(kind))
    ax.set(title=TITLE, xlabel=f"score, {pipeline_scores.attrs['confidence']:.0%} interval")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
