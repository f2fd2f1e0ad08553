"""The transfer paper's Table 1, with the intervals that its number of models implies."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.analyses.reported.charts import NAMES
from evalclaims.analyses.reported.facts import ReportedFacts
from evalclaims.report.figures.rows import row_panels, whiskers
from evalclaims.report.figures.style import (
    BLUE,
    GREY,
    RED,
)


def draw_reported_correlations(reported_correlations: pd.DataFrame) -> Figure:
    table, facts = reported_correlations, ReportedFacts.of(reported_correlations)
    figure, axes = row_panels(table["target"], len(table), 3)
    for ax, (measure, name) in zip(axes, NAMES.items(), strict=True):
        whiskers(ax, table[measure], table[f"{measure}_low"], table[f"{measure}_high"], BLUE)
        ax.axvline(0, color=GREY, lw=0.6)
        line = ax.axvline(facts.needed[measure], color=RED, lw=0.8, ls="--")
        ax.set(xlabel=name, xlim=(-0.5, 1))
    figure.suptitle(f"Reported, not measured; 95% intervals for n = {facts.n}")
    figure.legend([line], ["needed for p < 0.05"], loc="outside lower center")
    return figure
