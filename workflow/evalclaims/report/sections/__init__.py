"""A module per analysis, whose `sections(tables)` gives its part of the report."""

# In the order of the report. A module is used if the benchmark has the table named beside it.
MODULES = {
    "standings": "leaderboard",
    "methods": "replicates",
    "task_mix": "tipping_points",
    "label_noise": "noise",
    "flaws": "flaw_bias",
}
