"""A module per analysis, whose `sections(tables)` gives its part of the report."""

# In the order of the report. A module is used if the benchmark has the table named beside it.
MODULES = {
    "standings": "leaderboard",
    "methods": "replicates",
    "task_mix": "tipping_points",
    "label_noise": "noise",
    "flaws": "flaw_bias",
    "transfer": "transfer",
    "ratings": "ratings",
    "replies": "outcomes",
    "pipelines": "pipeline_spread",
    "reported": "reported_correlations",
}
# Analyses that run only on request: for each one's table, its title and how to ask for it.
ON_REQUEST = {
    "transfer": ("Transfer", "Name the tasks to be predicted under `targets`."),
    "ratings": ("Ratings", "They need votes, or a `judge` under `ratings` to derive them."),
}
