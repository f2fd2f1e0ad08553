"""Each model's source average against its score on each target."""

from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.style import PALETTE, canvas, label

MOST_PANELS, COLUMNS = 12, 4


def draw(transfer_scores: pd.DataFrame, transfer: pd.DataFrame) -> Figure:
    whole = transfer[transfer["level"] == "average"].sort_values("kendall", kind="stable")
    shown = whole.head(MOST_PANELS)
    rows = ceil(len(shown) / COLUMNS)
    columns = ceil(len(shown) / rows)
    figure = canvas(0.8 + 2.1 * max(columns, 2), 0.8 + 1.9 * rows)
    for number, cell in enumerate(shown.itertuples(), 1):
        ax = figure.add_subplot(rows, columns, number)
        points = transfer_scores[transfer_scores["target"] == cell.target]
        x, y, many = points["source_score"], points["target_score"], len(points) > 200
        ax.scatter(x, y, 3 if many else 12, PALETTE[0], lw=0, alpha=0.6, rasterized=many)
        best = ax.scatter(x[y == y.max()], y[y == y.max()], 45, PALETTE[2], lw=0)
        winner = ax.scatter(x[x == x.max()], y[x == x.max()], 18, PALETTE[1], lw=0)
        ax.set_title(f"{label(cell.target)[:28]}\nτ = {cell.kendall:.2f}", size=9)
    part = f" (the {len(shown)} least predictable)" * (len(shown) < len(whole))
    figure.supxlabel("source average", size=9)
    figure.supylabel(f"target score{part}", size=9)
    names = ["the source's winner", "best on the target"]
    figure.legend([winner, best], names, loc="outside upper center", ncols=2, frameon=False)
    return figure
