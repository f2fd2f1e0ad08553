"""Adjusting p-values for the number of tests."""

import numpy as np
import pandas as pd


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. NaN is no test, and stays NaN."""
    some = p[::100]
    # Exact tests of millions of pairs share few p-values, and only those need sorting.
    if 2 * len(pd.unique(some)) < len(some):
        at, distinct = pd.factorize(p, use_na_sentinel=False, size_hint=len(some))
        return _step_down(distinct, np.bincount(at))[at]
    return _step_down(p, np.broadcast_to(1, len(p)))


def _step_down(p: np.ndarray, times: np.ndarray) -> np.ndarray:
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    remaining = np.cumsum(times[order[::-1]])[::-1]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return adjusted
