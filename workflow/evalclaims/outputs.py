"""The tables and figures that each benchmark gets."""

from evalclaims.config import Benchmark

# The tables that a figure is drawn from. A benchmark gets the figure if it has the first. The
# panels of Figure 2 also read the tables that fix their shared colours.
FIGURES = {
    "noise": ["noise"],
    "reweighting": ["reweighting", "crossings", "noise", "leak"],
    "contamination": ["scatter", "fits", "noise", "reweighting"],
    "figure2": ["noise", "reweighting", "crossings", "scatter", "fits", "leak"],
    "leaderboard": ["leaderboard"],
    "fragility": ["tipping_points", "leaderboard", "noise_flips"],
    "flaws": ["flaw_bias"],
    "replicates": ["replicates", "seed_crossings"],
    "transfer": ["transfer"],
    "transfer_heatmap": ["transfer"],
    "transfer_scatter": ["transfer_scores", "transfer"],
    "ratings": ["ratings", "rating_pools"],
    "rating_judges": ["rating_judges"],
    "pipeline_spread": ["pipeline_spread", "pipeline_variance"],
    "pipeline_scores": ["pipeline_scores"],
    "pipeline_effects": ["pipeline_effects"],
    "pipeline_images": ["pipeline_scores"],
    "reported_correlations": ["reported_correlations"],
}
REPORTED = ["correlations", "pool", "benchmarks", "pipelines"]
PIPELINE_TABLES = [
    *("pipeline_spread", "pipeline_scores", "pipeline_effects", "pipeline_pairs"),
    *("pipeline_variance", "pipeline_agreement", "model_leaderboard", "system_leaderboard"),
    *("pipeline_cards", "pipeline_advice"),
]

_RANKING = ["leaderboard", "pairs", "replicates", "claims"]
_AUDIT = [
    *_RANKING,
    *("tipping_points", "reweighting", "crossings"),
    *("noise", "noise_flips", "noise_corrected"),
    *("flaw_bias", "flaw_limits", "flaw_bounds", "contamination", "scatter", "fits"),
]
_RATINGS = ["ratings", "rating_pools", "rating_reversals"]
_TABLES = {
    "results": [*_AUDIT, *PIPELINE_TABLES],
    "llm": [*_AUDIT, *PIPELINE_TABLES, "outcomes"],
    "harness": [*_AUDIT, *PIPELINE_TABLES],
    "preprocessing": [*_RANKING, *PIPELINE_TABLES],
    "testbed": [*_AUDIT, "leak"],
    "seeds": [*_RANKING, "seed_crossings"],
    "datasets": [],
    "votes": _RATINGS,
    "reported": [f"reported_{name}" for name in REPORTED],
}


def source_table(benchmark: Benchmark) -> str:
    """The table from which the others are computed, and whose metadata says where it came from."""
    return {"votes": "votes", "reported": "reported_pool"}.get(benchmark.kind, "results")


def tables_of(benchmark: Benchmark) -> list[str]:
    tables = [*_TABLES[benchmark.kind]]
    if source_table(benchmark) == "results":
        if benchmark.transfer.targets or benchmark.kind == "datasets":
            tables += ["transfer", "transfer_scores"]
        if benchmark.ratings.judge:
            tables += [*_RATINGS, "rating_judges"]
    return tables


def figures_of(benchmark: Benchmark) -> list[str]:
    return [figure for figure, tables in FIGURES.items() if tables[0] in tables_of(benchmark)]
