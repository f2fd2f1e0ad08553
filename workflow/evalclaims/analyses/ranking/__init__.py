"""Scores, gaps and ranks, with intervals."""

from evalclaims.declarations import USER_KINDS, Analysis, Figure, Step, for_kinds

_RANKED = for_kinds(*USER_KINDS, "testbed", "seeds", "preprocessing")
ANALYSIS = Analysis(
    __name__,
    steps=(
        Step(
            "rank_models",
            tables=("leaderboard", "pairs", "replicates"),
            settings=("scoring", "ranking", "claims"),
            wanted=_RANKED,
        ),
        Step(
            "score_tasks",
            tables=("task_scores", "item_scores"),
            settings=("scoring", "ranking"),
            wanted=_RANKED,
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
    works_on="estimates",
)
