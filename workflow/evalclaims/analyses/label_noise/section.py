"""Label noise: mild for ranks, and a bias for scores."""

import numpy as np

from evalclaims.data.facts import Facts
from evalclaims.data.table import system_names
from evalclaims.report.section import OVERTURN, Section, Tables, lead_pair, scale_notes
from evalclaims.stats.units import apart, percent


def sections(tables: Tables) -> list[Section]:
    sweep, flips = tables["noise"], tables["noise_flips"]
    if sweep.empty:
        return [Section("Label noise", "ranking", skipped=Facts.of(sweep).skipped)]
    last = sweep[sweep["eta"] == sweep["eta"].max()].sort_values("rank_clean", kind="stable")
    leader = last[system_names(last) == system_names(tables["leaderboard"]).iloc[0]]
    leader = leader if len(leader) else last
    eta, best = last["eta"].iloc[0], leader.iloc[0]
    expected, clean = apart([best.expected, best.score_clean], 3)
    caption = (
        f"With {percent(eta)} of labels flipped, {(last['rank'] == last['rank_clean']).sum():,} of "
        f"{len(last):,} models keep their rank, and none moves more than "
        f"{(last['rank'] - last['rank_clean']).abs().max()}. Scores are means over draws."
    )
    answers = {}
    critical = lead_pair(tables, "noise_flips")["eta_critical"]
    if len(critical) and 0 < critical.iloc[0] < np.inf:
        answers[OVERTURN] = (
            f"Flipping {critical.iloc[0]:.1%} of the labels would erase the top lead one time in "
            "20."
        )
    bias = (
        f"Noise pulls every score towards chance: with {percent(eta)} of labels flipped, "
        f"{system_names(leader).iloc[0]} would score {expected} and not {clean}. "
        "The table runs the other way: each score on true labels, if these labels have noise η."
    )
    corrected = {"noise_corrected": tables["noise_corrected"].query("eta > 0")}
    notes, shown = (
        Facts.of(sweep).notes + scale_notes(tables),
        {"noise_flips": flips.query("eta > 0")},
    )
    return [
        Section("Ranks under label noise", "ranking", notes, {"noise": caption}, shown, answers),
        Section(
            "Scores under label noise", "score", [bias, *scale_notes(tables)], tables=corrected
        ),
    ]
