"""Label noise: mild for ranks, and a bias for scores."""

import numpy as np

from evalclaims.data.facts import Facts
from evalclaims.data.table import system_names
from evalclaims.report.section import OVERTURN, Section, Tables, lead_pair


def sections(tables: Tables) -> list[Section]:
    sweep, flips = tables["noise"], tables["noise_flips"]
    if sweep.empty:
        return [Section("Label noise", "ranking", skipped=Facts.of(sweep).skipped)]
    last = sweep[sweep["eta"] == sweep["eta"].max()].sort_values("rank_clean", kind="stable")
    eta, best = last["eta"].iloc[0], last.iloc[0]
    caption = (
        f"With {eta:.0%} of labels flipped, {(last['rank'] == last['rank_clean']).sum():,} of "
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
        f"Noise pulls every score towards chance: with {eta:.0%} of labels flipped, "
        f"{system_names(last).iloc[0]} would score {best.expected:.3f} and not "
        f"{best.score_clean:.3f}. "
        "The table runs the other way: each score on true labels, if these labels have noise η."
    )
    corrected = {"noise_corrected": tables["noise_corrected"].query("eta > 0")}
    notes, shown = Facts.of(sweep).notes, {"noise_flips": flips.query("eta > 0")}
    return [
        Section("Ranks under label noise", "ranking", notes, {"noise": caption}, shown, answers),
        Section("Scores under label noise", "score", [bias], tables=corrected),
    ]
