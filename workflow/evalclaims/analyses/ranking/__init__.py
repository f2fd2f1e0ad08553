"""Scores, gaps and ranks, with intervals."""

from evalclaims.declarations import USER_KINDS, Analysis, Figure, Step, for_kinds

ANALYSIS = Analysis(
    __name__,
    steps=(
        Step(
            "rank_models",
            tables=("leaderboard", "pairs", "replicates"),
            settings=("scoring", "ranking", "claims"),
            wanted=for_kinds(*USER_KINDS, "testbed", "seeds", "preprocessing"),
        ),
    ),
    figures=(
        Figure(
            "leaderboard",
            ("leaderboard",),
            "Scores with their intervals, and rank intervals that hold for all models at once.",
        ),
    ),
    section_table="leaderboard",
)
