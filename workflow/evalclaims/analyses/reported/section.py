"""The papers' own numbers, and what does not add up in them."""

from evalclaims.analyses.reported.facts import ReportedFacts
from evalclaims.report.section import Section, Tables, names


def sections(tables: Tables) -> list[Section]:
    own = ("reported_correlations", "reported_pool", "reported_benchmarks")
    shown = {name: tables[name] for name in own}
    table, pool, benchmarks = shown.values()
    needed, missed = ReportedFacts.of(table).needed, table["target"][~table["significant"]]
    large = pool[pool["size"] >= 11]
    text = [
        "Tables 1 to 3 of Jandaghi and Ahrabian, The Fault in Our LLM Leaderboards.",
        f"The caption of Table 1 has p < 0.05 for all targets but one. With {len(pool)} models "
        f"that needs about r > {needed['pearson']:.3f} or τ > {needed['kendall']:.3f}, which "
        f"{len(missed)} of the {len(table)} miss on all three measures: {names(missed, 17)}.",
        f"The samples of Table 3 sum to {benchmarks['samples'].sum():,}; the text has 21,606.",
        f"The pool is said to be under 11 billion parameters, but Table 2 lists "
        f"{names(large['model'])} at {large['size'].max():g}.",
    ]
    width = (table["kendall_high"] - table["kendall_low"]).median()
    figures = {"reported_correlations": f"The median interval for τ is {width:.2f} wide."}
    answers = {"What is this?": "Numbers as the papers report them. None was measured here."}
    pipelines = [
        "From You're reading LLM leaderboards wrong, in percentage points. It gives no intervals, "
        "and its two MatSciBench scores come from different groups' runs, so more than tools may "
        "differ between them."
    ]
    scores = {"reported_pipelines": tables["reported_pipelines"]}
    return [
        Section("Leaderboard transfer, as reported", "ranking", text, figures, shown, answers),
        Section("Models and pipelines, as reported", "score", pipelines, tables=scores),
    ]
