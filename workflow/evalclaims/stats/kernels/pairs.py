"""The gap between two systems with the moments of its sampling error, for many pairs at once."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from math import comb

import numpy as np
import pandas as pd

from evalclaims.data.arrays import BLOCK, blocks, divide
from evalclaims.data.matrix import Scores
from evalclaims.stats.estimates import (
    Design,
    Estimate,
    design_of,
    known_errors,
    run_concentration,
    run_scores,
    sampled,
    stated,
    with_training,
)
from evalclaims.stats.weights import Mix


def pair_estimates(scores: Scores, mix: Mix, a: np.ndarray, b: np.ndarray) -> Estimate:
    """The lead of each system in `a` over its partner in `b`, on the items both have."""
    values, estimate = scores.values, Estimate.empty(len(a))
    one_by_one: Callable[[np.ndarray, np.ndarray], Estimate]
    if errors := known_errors(scores):
        (variances, n), rest = errors, np.arange(len(a))

        # Scores alone do not show how two systems' errors are correlated. Taking them for
        # independent errs wide, since systems tend to find the same items hard.
        def one_by_one(i: np.ndarray, j: np.ndarray) -> Estimate:
            return stated(
                values[i] - values[j], variances[i] + variances[j], np.fmin(n[i], n[j]), mix
            )

    else:
        design = design_of(scores, mix)
        rest = _complete_pairs(values, design, a, b, estimate)
        # Matrix products pay once each system is in many pairs, and strata are not tiny.
        dense = len(rest) > 4 * len(values) and values.shape[1] >= 8 * len(design.starts)
        if dense and design.to_cells is None:
            for block in blocks(len(rest), len(design.starts) // 16):
                estimate.fill(
                    rest[block], _ragged_pairs(values, design, a[rest[block]], b[rest[block]])
                )
            rest = rest[:0]

        def one_by_one(i: np.ndarray, j: np.ndarray) -> Estimate:
            return sampled(values[i] - values[j], design)[0]

    for block in blocks(len(rest), values.shape[1]):
        estimate.fill(rest[block], one_by_one(a[rest[block]], b[rest[block]]))
    if not scores.runs:
        return estimate
    runs, share = run_scores(scores, mix), run_concentration(scores, mix)
    # Runs with one name belong together if the data are redrawn for each, or if they are one
    # fitted model under two pipelines.
    model = pd.factorize(scores.systems["model"])[0]
    alike = (np.isnan(runs[:, a]) == np.isnan(runs[:, b])).all(axis=0)
    paired = scores.redrawn | ((model[a] == model[b]) & alike)
    first = runs[:, a] - np.where(paired, runs[:, b], 0)
    samples = [
        (first, np.where(paired, np.maximum(share[a], share[b]), share[a])),
        (np.where(paired, 0 * first, runs[:, b]), share[b]),
    ]
    return with_training(estimate, samples, scores.redrawn)


def _complete_pairs(
    values: np.ndarray, design: Design, a: np.ndarray, b: np.ndarray, estimate: Estimate
) -> np.ndarray:
    """Fill in pairs of systems with the same items, from matrix products. Returns the others."""
    missing = np.isnan(values)
    complete = (missing == missing.all(axis=0)).all(axis=1)
    quick = complete[a] & complete[b]
    if not quick.any():
        return np.arange(len(a))
    rows = np.flatnonzero(complete)
    single, influence = Estimate.empty(len(rows)), np.empty((len(rows), design.units(values)))
    for block in blocks(len(rows), values.shape[1]):
        part, influence[block] = sampled(values[block if complete.all() else rows[block]], design)
        single.fill(block, part)
    position = np.cumsum(complete) - 1
    i, j = position[a[quick]], position[b[quick]]
    # What all systems share cancels in a gap. Removing it first keeps the rounding error small.
    influence -= influence.mean(axis=0)
    # Where most systems lead a pair, whole products are cheaper, as they hold their mirror image.
    whole = 2 * (i.max() - i.min() + 1) > len(rows)
    strip, row = (influence, i) if whole else (influence[i.min() : i.max() + 1], i - i.min())
    squares = np.einsum("ij,ij->i", influence, influence)
    total, third = squares[i] + squares[j], np.zeros(len(i))
    variance = total - 2 * (strip @ influence.T)[row, j]
    if not design.bounded:
        mixed, cubes = np.zeros((len(strip), len(rows))), np.zeros(len(rows))
        for at in blocks(influence.shape[1], len(rows)):
            own = influence[:, at]
            squared = own * own
            cubes += np.einsum("ij,ij->i", squared, own)
            product = strip[:, at] @ squared.T
            mixed += product - (product.T if whole else strip[:, at] ** 2 @ own.T)
        third = cubes[i] + 3 * mixed[row, j] - cubes[j]
    variance[variance < 1e-11 * total] = 0
    mean = single.mean[i] - single.mean[j]
    estimate.fill(quick, replace(single.take(i), mean=mean, variance=variance, third=third))
    return np.flatnonzero(~quick)


def _ragged_pairs(values: np.ndarray, design: Design, a: np.ndarray, b: np.ndarray) -> Estimate:
    """`sampled` on the differences of pairs, from their power sums. Each item must be a unit."""
    sums, estimate = _power_sums(values, design, a, b), Estimate.empty(len(a))
    for block in blocks(len(a), len(design.starts)):
        estimate.fill(block, _from_sums(sums[:, block], design))
    return estimate


def _from_sums(sums: np.ndarray, design: Design) -> Estimate:
    n, first, second, third = sums
    shares, means = design.mix.shares(n), divide(first, n, 0)
    mean, weight, alone = (means * shares).sum(axis=1), divide(shares, n, 0), n == 1
    centre = np.where(alone, mean[:, None], means)
    leverage: np.ndarray = np.where(alone, weight, divide(1.0, n, 0))
    slack = np.where(leverage > 1 - 1e-12, np.nan, 1 - leverage)
    squares = second - 2 * centre * first + n * centre**2
    cubes = third - 3 * centre * second + 3 * centre**2 * first - n * centre * centre**2
    flat = squares <= 1e-11 * second
    squares[flat] = cubes[flat] = 0
    scale, typical = weight / np.sqrt(slack), (n * weight**2).sum(axis=1)
    df = divide(typical**2, (n * (weight**2) ** 2 / slack).sum(axis=1))
    if design.bounded:
        df = np.maximum(n.sum(axis=1) - np.maximum((n > 1).sum(axis=1), 1), df)
    moments = (scale**2 * squares).sum(axis=1), (scale * scale**2 * cubes).sum(axis=1)
    return Estimate(mean, *moments, weight.max(axis=1), typical, df, n.sum(axis=1))


def _power_sums(values: np.ndarray, design: Design, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The (4, pairs, strata) sums of the differences to the powers 0 to 3, by matrix products."""
    sums, step = np.zeros((len(design.starts), 4, len(a))), max(BLOCK // len(values), 1)
    powers = range(3 if design.bounded else 4)  # skew matters only without bounds
    strip = slice(a.min(), a.max() + 1)
    square = 2 * len(values[strip]) > len(values)
    for stratum, (start, end) in enumerate(pairwise([*design.starts, values.shape[1]])):
        for left in range(start, end, step):
            part = values[:, left : min(left + step, end)]
            x, seen = np.where(np.isnan(part), 0, part), 1.0 - np.isnan(part)
            x -= seen * divide(x.sum(axis=0), seen.sum(axis=0), 0)
            raised, terms = [seen, x, x * x, x * x * x], {}
            for k, m in ((k, power - k) for power in powers for k in range(power + 1)):
                if not square:
                    terms[k, m] = (raised[k][strip] @ raised[m].T)[a - strip.start, b]
                elif k <= m:  # a square product holds its mirror image too
                    product = raised[k] @ raised[m].T
                    terms[k, m], terms[m, k] = product[a, b], product[b, a]
            for (k, m), term in terms.items():
                sums[stratum, k + m] += comb(k + m, m) * (-1) ** m * term
    return sums.transpose(1, 2, 0)
