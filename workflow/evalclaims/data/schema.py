"""The columns of the results table. Apart from table.py so that the config needs no pandas."""

KEY = ("model", "pipeline", "replicate", "split", "task", "item", "repeat")
TEXT = (*KEY, "group", "cluster", "flaw", "label", "prediction", "question", "family")
NUMBERS = ("score", "n_choices", "nll", "n", "stderr", "size", "has_image")
FACTOR_PREFIX = "factor_"
# What it takes to state a pipeline in full.
CARD_PARTS = ("prompt", "shots", "tools", "decoding", "extraction", "judge")
# What a wrong and a right answer score: as shares, as percentages, and as either's negated errors.
CODINGS = ((0.0, 1.0), (0.0, 100.0), (-1.0, 0.0), (-100.0, 0.0))
