"""Dot products of many pairs of rows, read off a matrix product."""

import numpy as np


def pair_products(
    x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, x[a] . y[b] and its mirror image y[a] . x[b]."""
    strip = slice(a.min(initial=len(x)), a.max(initial=0) + 1)
    if 2 * len(x[strip]) > len(x):
        # With most rows in use the whole product is cheaper, as it holds the mirror image too.
        product = x @ y.T
        forward = product[a, b]
        return forward, forward if x is y else product[b, a]
    at = a - strip.start, b
    forward = (x[strip] @ y.T)[at]
    return forward, forward if x is y else (y[strip] @ x.T)[at]
