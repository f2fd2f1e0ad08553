"""How far a change of judge moves each rating."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.rows import dots, row_panels
from evalclaims.figures.style import PALETTE


def draw(rating_judges: pd.DataFrame) -> Figure:
    judges = list(rating_judges["judge"].unique()[1:])
    figure, (ax,) = row_panels(judges, len(judges), 1)
    rows = rating_judges[rating_judges["judge"].isin(judges)]
    dots(ax, rows["change"].set_axis(rows["judge"].map(judges.index)), PALETTE[0], alpha=0.5)
    ax.set(title="A dot per model", xlabel="change of rating")
    return figure
