"""The papers' own numbers, and what follows from them."""

from evalclaims.declarations import Analysis, Figure

ANALYSIS = Analysis(
    __name__,
    figures=(
        Figure(
            "reported_correlations",
            ("reported_correlations",),
            "The transfer paper's Table 1, as reported, with the intervals that it implies.",
        ),
    ),
    section_table="reported_correlations",
)
