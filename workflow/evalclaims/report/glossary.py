"""What the columns of the report's tables mean, where several analyses share them."""

from evalclaims.report.columns import Column

SHARED = {
    "model": Column("Model", "The model that was evaluated."),
    "score": Column("Score", "The weighted mean of the model's scores.", "score"),
}
