"""The pipeline paper's Figure 4: text-only items apart from those with images."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_ROWS, row_panels, whiskers
from evalclaims.figures.style import PALETTE, named, not_drawn

TITLE = "Items with and without images"


def draw(pipeline_scores: pd.DataFrame) -> Figure:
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
