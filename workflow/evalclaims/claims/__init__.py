"""A verdict for each claim."""

from evalclaims.declarations import USER_KINDS, Analysis, Step, for_kinds

ANALYSIS = Analysis(
    __name__,
    steps=(
        Step(
            "judge_claims",
            tables=("claims",),
            settings=("scoring", "ranking", "tolerances", "pipelines", "claims"),
            wanted=for_kinds(*USER_KINDS, "testbed", "seeds", "preprocessing"),
        ),
        Step(
            "prove_leads",
            tables=("leads",),
            settings=("scoring", "ranking", "tolerances", "pipelines"),
            needs=("results", "pairs"),
            wanted=for_kinds(*USER_KINDS, "testbed", "seeds", "preprocessing"),
        ),
    ),
    works_on="estimates",
)
