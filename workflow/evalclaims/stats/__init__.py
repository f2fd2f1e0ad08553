"""The scale, the sampling model, and the intervals and tests that all analyses share."""
