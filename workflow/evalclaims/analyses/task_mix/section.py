"""How the ranking depends on the weights of tasks."""

import numpy as np
import pandas as pd

from evalclaims.analyses.task_mix.facts import ReweightingFacts, TippingFacts
from evalclaims.data.facts import Facts
from evalclaims.data.table import system_names
from evalclaims.report.section import OVERTURN, Section, Tables, count, names, scale_notes
from evalclaims.stats.units import rounded

TITLE = "Task mix"


def sections(tables: Tables) -> list[Section]:
    sweep, points, crossings = tables["reweighting"], tables["tipping_points"], tables["crossings"]
    if sweep.empty or points.empty:
        reason = Facts.of(sweep).skipped or "Reweighting needs a second `model`."
        return [Section(TITLE, "ranking", skipped=reason)]
    swept, tipping = ReweightingFacts.of(sweep), TippingFacts.of(points)
    leader = system_names(tables["leaderboard"]).iloc[0]
    leads = points[system_names(points, "_a") == leader]
    focus, marked = sweep["focus"].iloc[0], crossings[crossings["marked"]]
    moved = (
        f"As the weight of {focus} runs from 0 to 1, {count(len(crossings), 'pair')} change order."
    )
    if len(marked):
        moved += (
            f" {system_names(marked, '_b').item()} passes {system_names(marked, '_a').item()} at "
            f"p* = {marked['p_star'].item():.3f}; the benchmark's own weight is "
            f"{rounded(swept.p_now)}."
        )
    figures = {
        "fragility": f"Some change of task weights erases the lead of {leader} over "
        f"{np.isfinite(leads['shift']).sum():,} of {count(len(leads), 'model')}.",
        "reweighting": " ".join(
            [moved, *Facts.of(crossings).notes, *swept.notes, *scale_notes(tables)]
        ),
    }
    top = leads.dropna(subset="gap").nsmallest(1, "shift")
    answers = {OVERTURN: _overturn(top, tipping.tolerance)} if len(top) else {}
    shown = {"tipping_points": points, "crossings": crossings}
    return [Section(TITLE, "ranking", tipping.notes, figures, shown, answers)]


def _overturn(top: pd.DataFrame, tolerance: float) -> str:
    row = top.iloc[0]
    first, second = system_names(top, "_a").iloc[0], system_names(top, "_b").iloc[0]
    if row.gap == 0:
        return f"{first} and {second} tie, so any change could decide between them."
    if np.isinf(row["shift"]):
        return f"No task mix: on every task, {first} beats each model that it leads."
    text = (
        f"On these items, moving {row['shift']:.1%} of the task weight to {row.shift_to} erases "
        f"the lead of {first} over {second}."
    )
    if len(row.decisive_tasks):
        text += f" So does dropping any one of: {names(pd.Series(row.decisive_tasks))}."
    if not np.isnan(row.gap_crossfit):
        text += (
            f" Noise inflates such figures. On held-out items, weights within a factor of "
            f"{tolerance:g} take the gap from {rounded(row.gap)} to {rounded(row.gap_crossfit)}."
        )
    return text
