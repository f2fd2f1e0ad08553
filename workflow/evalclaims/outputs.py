"""The tables and figures that each kind of benchmark gets."""

# The tables that a figure is drawn from, where the benchmark has them. The panels of Figure 2
# also read the tables that fix their shared colours.
FIGURES = {
    "noise": ["noise"],
    "reweighting": ["reweighting", "crossings", "noise", "leak"],
    "contamination": ["scatter", "fits", "noise", "reweighting"],
    "figure2": ["noise", "reweighting", "crossings", "scatter", "fits", "leak"],
    "leaderboard": ["leaderboard"],
    "fragility": ["leaderboard", "tipping_points", "noise_flips"],
    "flaws": ["flaw_bias"],
    "replicates": ["replicates", "seed_crossings"],
}

_RANKING = ["leaderboard", "pairs", "replicates", "claims"]
_AUDIT = [
    *_RANKING,
    *("tipping_points", "reweighting", "crossings"),
    *("noise", "noise_flips", "noise_corrected"),
    *("flaw_bias", "flaw_limits", "flaw_bounds", "contamination", "scatter", "fits"),
]
TABLES = {"results": _AUDIT, "testbed": [*_AUDIT, "leak"], "seeds": [*_RANKING, "seed_crossings"]}
FIGURES_OF = {"results": [*FIGURES], "testbed": [*FIGURES], "seeds": ["leaderboard", "replicates"]}
