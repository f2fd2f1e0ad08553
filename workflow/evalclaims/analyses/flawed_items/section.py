"""Flawed and contaminated items."""

from evalclaims.analyses.flawed_items.facts import ContaminationFacts
from evalclaims.data.facts import Facts
from evalclaims.data.table import system_names
from evalclaims.report.section import (
    OVERTURN,
    Section,
    Tables,
    count,
    lead_pair,
    names,
    scale_notes,
)
from evalclaims.stats.units import apart, percent


def sections(tables: Tables) -> list[Section]:
    return [_flagged(tables), _contamination(tables), _unflagged(tables)]


def _flagged(tables: Tables) -> Section:
    bias = tables["flaw_bias"]
    if bias.empty:
        return Section("Flagged items", "score", skipped=Facts.of(bias).skipped)
    overall = bias[bias["flaw"].isna()]
    first = system_names(overall[overall["rank_clean"].fillna(0) == 1])
    caption = (
        f"Flagged items carry {overall['fraction'].median():.1%} of the weight, and bias scores by "
        f"{overall['bias'].min():+.3f} to {overall['bias'].max():+.3f}."
    )
    if len(first):
        caption += f" On the sound items alone, first place goes to {names(first)}."
    shown = bias.assign(flaw=bias["flaw"].fillna("(all kinds)")).drop(columns="too_few")
    return Section(
        "Flagged items", "score", scale_notes(tables), {"flaws": caption}, {"flaw_bias": shown}
    )


def _contamination(tables: Tables) -> Section:
    sweep, points, fits = tables["contamination"], tables["scatter"], tables["fits"]
    if sweep.empty or points.empty:
        reason = Facts.of(sweep).skipped or "The config's `scatter` lists no series."
        return Section("Contamination", "score", skipped=reason)
    drawn = points["level"][points["perturbation"] == "contamination"]
    phi = drawn.iloc[0] if len(drawn) else sweep["phi"].max()
    rows, facts = sweep[sweep["phi"] == phi], ContaminationFacts.of(sweep)
    most = rows.loc[[(rows["score"] - rows["score_clean"]).abs().idxmax()]]
    before, after = apart([most["score_clean"].item(), most["score"].item()], 3)
    caption = (
        f"With {percent(phi)} of test items replaced by {facts.pool} items, "
        f"{system_names(most).item()} moves most, from {before} to {after}."
    )
    if rows["memoriser"].any():
        caption += f" Memorisers: {names(system_names(rows[rows['memoriser']]), 6)}."
    shown = {"contamination": rows.drop(columns="position"), "fits": fits}
    return Section(
        "Contamination",
        "score",
        facts.notes + scale_notes(tables),
        {"contamination": caption},
        shown,
    )


def _unflagged(tables: Tables) -> Section:
    text = (
        "Flaws that nobody has flagged can still be bounded: how many leaked or removed items "
        "would erase each lead, and where a score on sound items must lie if a given fraction is "
        "flawed."
    )
    top, answers = lead_pair(tables, "flaw_limits")["leaked_items"].dropna(), {}
    if len(top) and top.iloc[0] > 0:
        answers[OVERTURN] = (
            f"The top lead amounts to {count(int(top.iloc[0]), 'item')}: that many leaked "
            "answers would explain it."
        )
    shown = {name: tables[name] for name in ("flaw_limits", "flaw_bounds") if len(tables[name])}
    return Section("Unflagged flaws", "score", [text], tables=shown, answers=answers)
