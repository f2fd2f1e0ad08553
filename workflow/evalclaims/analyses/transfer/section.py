"""Whether the ranking carries over to the target tasks."""

import pandas as pd

from evalclaims.analyses.transfer.facts import TransferFacts
from evalclaims.report.section import Section, Tables, count
from evalclaims.stats.units import rounded


def sections(tables: Tables) -> list[Section]:
    cells = tables["transfer"]
    whole, facts = cells[cells["level"] == "average"], TransferFacts.of(cells)
    tested = cells.dropna(subset="kendall")
    significant = tested["kendall_p_adjusted"] < 1 - facts.confidence
    text = [
        f"Intervals are over {facts.units}. Of {count(len(tested), 'pair')} of source and "
        f"target, {significant.sum():,} have a significant τ after "
        "Holm's adjustment. The noise ceiling is the τ to expect from sampling error alone, if the "
        "true rankings agreed. Sampling error also inflates the regret.",
        *facts.notes,
        *cells["note"].dropna().unique(),
    ]
    tasks = tested[tested["level"] == "task"]
    single = f"Single source tasks have a mean τ of {tasks['kendall'].mean():.3f} with the targets."
    figures = {
        "transfer": f"The largest regret is {rounded(whole['regret'].max())}. To find a "
        f"target's best model, one would try up to {whole['tries'].max():,.0f} of the source's "
        "top models.",
        "transfer_heatmap": single if len(tasks) else "The source is a single task.",
        "transfer_scatter": f"A dot for each of up to {count(whole['n_models'].max(), 'model')}.",
    }
    if whole["regret"].isna().all():
        figures = dict.fromkeys(figures, "No model has both a source and a target score.")
    shown, answers = {"transfer": cells.drop(columns="left_out")}, _answer(whole)
    return [Section("Transfer", "ranking", text, figures, shown, answers)]


def _answer(whole: pd.DataFrame) -> dict[str, str]:
    known = whole.dropna(subset="kendall").sort_values("kendall")
    text = "The data are too few to tell."
    if len(known):
        ends = [f"{row.kendall:.2f} for {row.target}" for row in known.iloc[[0, -1]].itertuples()]
        span = f"runs from {ends[0]} to {ends[1]}" if len(known) > 1 else f"is {ends[0]}"
        text = (
            f"Kendall's τ with the source's ranking {span}. The source's winner is the best model "
            f"on {(whole['regret'] == 0).sum()} of {count(len(whole), 'target')}."
        )
    return {"Does the ranking transfer?": text}
