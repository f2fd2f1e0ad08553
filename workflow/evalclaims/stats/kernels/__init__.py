"""Fast routes to numbers that `stats` also defines in a plain way."""
