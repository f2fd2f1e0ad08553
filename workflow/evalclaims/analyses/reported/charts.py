"""The page's chart of the transfer paper's Table 1."""

from evalclaims.analyses.reported.facts import ReportedFacts
from evalclaims.declarations import Tables
from evalclaims.report.charts import SECOND, Axis, Chart, Rows, Rule, interval_marks

NAMES = {"kendall": "Kendall's τ", "spearman": "Spearman's ρ", "pearson": "Pearson's r"}


def reported_correlations(tables: Tables) -> list[Chart]:
    table = tables["reported_correlations"]
    facts = ReportedFacts.of(table)
    panels = [
        Rows(
            name,
            Axis("Correlation with the leaderboard", covers=(-0.5, 1)),
            table["target"],
            [interval_marks(table, measure)],
            [Rule(0), Rule(facts.needed[measure], "needed for p < 0.05", SECOND)],
        )
        for measure, name in NAMES.items()
    ]
    width = (table["kendall_high"] - table["kendall_low"]).median()
    caption = (
        f"The correlations as reported, with the 95% intervals that {facts.n} models imply. The "
        f"median interval for τ is {width:.2f} wide, and {(~table['significant']).sum()} of "
        f"{len(table)} targets are significant on none of the three measures."
    )
    return [Chart("reported_correlations", "The paper's Table 1, with intervals", caption, panels)]
