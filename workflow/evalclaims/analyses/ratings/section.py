"""Ratings, and what they depend on."""

import pandas as pd

from evalclaims.analyses.ratings.facts import RatingFacts
from evalclaims.data.facts import Facts
from evalclaims.report.section import OVERTURN, Section, Tables, count, names
from evalclaims.stats.units import percent, rounded


def sections(tables: Tables) -> list[Section]:
    board, reversals = tables["ratings"], tables["rating_reversals"]
    ranked, pools = board.dropna(subset="rank"), _pools(tables["rating_pools"], reversals)
    facts = RatingFacts.of(board)
    text = [
        "A rating says how a model fares against this pool of opponents, not how capable it is. "
        f"The {percent(facts.confidence)} intervals are over {facts.sampled}.",
        "Other pools use fewer or other votes, so a reversal there can be sampling noise, most of "
        "all among the top k, which were picked by the same votes.",
        *facts.warnings,
    ]
    answers = {}
    if "leaderboard" not in tables:
        answers = {"Who could be first?": _first(ranked), OVERTURN: pools}
    figures = {"ratings": pools}
    if "rating_judges" in tables:
        moved = tables["rating_judges"].groupby("judge")["change"].agg(lambda c: c.abs().max())
        remap = moved.index.str.startswith("remap")
        figures["rating_judges"] = (
            "A strictly increasing remap of the judge's scores moves ratings by at most "
            f"{rounded(moved[remap].max())}; a tie margin or pass mark by up to "
            f"{moved[~remap].max():.0f}."
        )
    shown = {"ratings": board.drop(columns="too_few"), "rating_reversals": reversals}
    return [Section("Ratings", "ranking", text, figures, shown, answers)]


def _first(ranked: pd.DataFrame) -> str:
    if ranked.empty:
        return "The votes cannot tell: no ratings can be compared."
    return (
        f"{ranked['could_be_first'].sum():,} of the {len(ranked):,} ranked models. The highest "
        f"rating, {ranked['rating'].iloc[0]:.0f}, belongs to "
        f"{names(ranked['model'][ranked['rank'] == 1])}."
    )


def _pools(pools: pd.DataFrame, reversals: pd.DataFrame) -> str:
    if reason := Facts.of(pools).skipped:
        return reason
    if reversals.empty:
        return "No order reverses when an opponent is dropped or duplicated, or among the top k."
    pairs = reversals.drop_duplicates(["change", "model_a", "model_b"])["change"].value_counts()
    row = reversals.iloc[0]
    how = {"top": f"among the top {row.k} alone", "drop": f"without {row.opponent}"}
    return (
        f"Dropping one opponent can reverse {count(pairs.get('drop', 0), 'pair')}, duplicating one "
        f"{pairs.get('duplicate', 0):,}, and keeping only the top k {pairs.get('top', 0):,}. "
        f"{row.model_a} leads {row.model_b} by {row.gap_before:.0f} points, but trails by "
        f"{-row.gap:.0f} {how.get(row.change, f'with more copies of {row.opponent}')}."
    )
