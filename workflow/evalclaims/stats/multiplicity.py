"""Adjusting p-values for the number of tests."""

import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. NaN is no test, and stays NaN."""
    tests = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p)[:tests]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(tests, 0, -1)), 1)
    return adjusted
