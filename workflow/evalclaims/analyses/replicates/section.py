"""Methods against their fitted models."""

from evalclaims.data.facts import Facts
from evalclaims.report.section import Section, Tables

TITLE = "Methods and models"


def sections(tables: Tables) -> list[Section]:
    runs = tables["replicates"]
    if runs.empty:
        return [Section(TITLE, "ranking", skipped=Facts.of(runs).skipped)]
    caption = (
        f"Over {runs['replicate'].nunique()} training runs, {runs['disagrees'].mean():.0%} of the "
        "fitted models rank differently from their method."
    )
    shown = {"replicates": runs}
    if "seed_crossings" in tables:
        shown["seed_crossings"] = tables["seed_crossings"]
        p_star = tables["seed_crossings"]["p_star"]
        caption += (
            f" The tuned pair crosses at a real mix in {p_star.between(0, 1).sum()} of "
            f"{len(p_star)} runs, and the median p* is {p_star.median():.2f}."
        )
    text = (
        "The leaderboard ranks methods: its intervals include the variation between training runs."
    )
    return [Section(TITLE, "ranking", [text], {"replicates": caption}, shown)]
