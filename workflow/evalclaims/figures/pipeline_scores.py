"""The pipeline paper's Figure 3: one model's score under each pipeline."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_FACETS, facets, label_rows, whiskers
from evalclaims.figures.style import PALETTE, label, not_drawn

MOST_NAMED = 15


def draw(pipeline_scores: pd.DataFrame) -> Figure:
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
