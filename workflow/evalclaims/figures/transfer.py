"""The transfer paper's Table 1 and Figure 1, with intervals and the noise ceiling."""

import pandas as pd
from matplotlib.figure import Figure

from evalclaims.figures.rows import MOST_ROWS, dots, row_panels, whiskers
from evalclaims.figures.style import GREY, INK, PALETTE


def draw(transfer: pd.DataFrame) -> Figure:
    whole = transfer[transfer["level"] == "average"].sort_values("kendall", kind="stable")
    rows = whole.head(MOST_ROWS).reset_index(drop=True)
    figure, (agreement, choice) = row_panels(rows["target"], len(whole), 2)
    whiskers(agreement, rows["kendall"], rows["kendall_low"], rows["kendall_high"], PALETTE[0])
    if rows["kendall_ceiling"].notna().any():
        dots(agreement, rows["kendall_ceiling"], INK, "noise ceiling", marker="|", ms=9)
    agreement.axvline(0, color=GREY, lw=0.6)
    agreement.set(
        title="Agreement with the source's ranking",
        xlabel=f"Kendall's τ, {transfer.attrs['confidence']:.0%} interval",
        xlim=(None, 1.03),
    )
    choice.hlines(rows.index, rows["winner_score"], rows["best_score"], GREY, linewidth=1.4)
    dots(choice, rows["best_score"], PALETTE[2], "best on the target", ms=7)
    dots(choice, rows["winner_score"], PALETTE[1], "the source's winner")
    choice.set(title="Regret", xlabel="score on the target")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
