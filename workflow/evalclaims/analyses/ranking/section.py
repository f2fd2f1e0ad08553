"""The leaderboard and its pairs."""

import pandas as pd

from evalclaims.data.facts import IntervalFacts
from evalclaims.data.table import system_names
from evalclaims.report.direction import LEADS
from evalclaims.report.section import OVERTURN, Section, Tables, count, lead_pair, names
from evalclaims.stats.units import percent, rounded


def sections(tables: Tables) -> list[Section]:
    board, pairs = tables["leaderboard"], tables["pairs"]
    facts, ranked = IntervalFacts.of(board), board.dropna(subset="rank")
    alpha = 1 - facts.confidence
    text = [
        f"Scores use {facts.weighting} weighting. The {percent(facts.confidence)} intervals are "
        f"over {facts.sampled}, and the rank intervals hold for all models at once.",
        *facts.warnings,
    ]
    if facts.scale:
        text.append(f"The scale is {facts.scale}.")
    if facts.lower_is_better:
        text.append(LEADS)
    if len(ranked) < len(board):
        unranked = system_names(board[board["rank"].isna()])
        text.append(f"Not ranked, for covering too little of the benchmark: {names(unranked)}.")
    caption = (
        f"{board['could_be_first'].sum():,} of {count(len(board), _noun(board))} could be first."
    )
    if len(ranked):
        places = (ranked["rank_high"] - ranked["rank_low"] + 1).median()
        caption += f" The median rank interval holds {count(round(places), 'place')}."
    shown = board.drop(columns=["could_be_first", "bound_low", "bound_high", "too_few"])
    answers = {"Who could be first?": first_place(board) + _over_tasks(ranked, facts)}
    top = lead_pair(tables, "pairs")
    if len(top) and not top["p_adjusted"].iloc[0] < alpha:
        answers[OVERTURN] = "Another sample could: the first model's lead is not significant."
    figures, own = {"leaderboard": caption}, {"leaderboard": shown}
    return [Section("Leaderboard", "ranking", text, figures, own, answers), _pairs(pairs, alpha)]


def _over_tasks(ranked: pd.DataFrame, facts: IntervalFacts) -> str:
    if ranked["score_low"].isna().all() or ranked["n"].notna().any():
        return ""
    return f" The uncertainty is over {facts.sampled}."


def _noun(board: pd.DataFrame) -> str:
    return "system" if board["model"].duplicated().any() else "model"


def first_place(board: pd.DataFrame) -> str:
    ranked = board.dropna(subset="rank")
    if ranked.empty:
        return "No model covers enough of the benchmark to be ranked."
    open_to = system_names(ranked[ranked["could_be_first"]])
    leaders = system_names(ranked[ranked["rank"] == 1])
    facts, score = IntervalFacts.of(board), rounded(ranked["score"].iloc[0], 4)
    best = "lowest" if facts.lower_is_better else "highest"
    if facts.above_chance:
        score += " above chance"
    if len(ranked) == 1:
        return f"{leaders.iloc[0]} is the only ranked model, at {score}."
    top = f"{names(leaders)} {'has' if len(leaders) == 1 else 'tie for'} the {best} score, {score}"
    if len(open_to) == 1:
        return f"Only one model: {top}, and is significantly ahead of all the others."
    if ranked["score_low"].isna().all():
        return (
            f"The data cannot tell. {top}, but with no `item`, `n` or `stderr` no lead can be "
            "tested."
        )
    rest = open_to[~open_to.isin(leaders)]
    rivals = f", but the data do not rule out {names(rest, 3)}" if len(rest) else ""
    return f"Any of {len(open_to):,} of the {count(len(ranked), _noun(board))}. {top}{rivals}."


def _pairs(pairs: pd.DataFrame, alpha: float) -> Section:
    if pairs.empty:
        return Section("Pairs", "ranking", skipped="Comparing needs a second `model`.")
    text = (
        f"Of the {count(len(pairs), 'stored pair')}, {(pairs['p_adjusted'] < alpha).sum():,} "
        "differ significantly after Holm's adjustment over all pairs. Each gap is over the items "
        "that both models have, and its interval holds for that pair alone."
    )
    return Section("Pairs", "ranking", [text], tables={"pairs": pairs.drop(columns="too_few")})
