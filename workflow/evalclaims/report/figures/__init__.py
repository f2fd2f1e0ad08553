"""Tables in, figures out. Nothing here computes a statistic."""
