"""Files in, the results table out."""
