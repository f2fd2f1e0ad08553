"""How much of a score is the model, and how much the pipeline around it."""
