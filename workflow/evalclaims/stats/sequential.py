"""A test that stays valid however often it is looked at (Waudby-Smith and Ramdas 2024)."""

import numpy as np
from scipy import special

BETS = np.array([0.025, 0.05, 0.1, 0.2, 0.4, 0.8])


def anytime_p(values: np.ndarray, line: float, size: int) -> np.ndarray:
    """After each value, a p-value against the mean of all `size` being at most `line`.

    The values lie in [-1, 1], and are the first of those `size` in a random order.
    """
    total, left = np.cumsum(values), size - np.arange(len(values))
    # What the values still to come would have to average, for the mean to be on the line.
    fair = np.maximum((size * line - (total - values)) / left, -1 + 1e-12)
    winnings = np.log1p(BETS[:, None] * np.maximum((values - fair) / (1 + fair), -1))
    log_wealth = special.logsumexp(np.cumsum(winnings, axis=1), axis=0) - np.log(len(BETS))
    certain = total - (left - 1) > size * line + 1e-9
    p = np.where(certain, 0, np.exp(-np.maximum(log_wealth, 0)))
    return np.minimum.accumulate(p)
