"""Right-or-wrong items of equal weight: independent, repeated, clustered or missing."""

from functools import partial

import numpy as np
from numpy.random import Generator

from evalclaims.calibration.tally import Outcome, Scenario
from evalclaims.calibration.truths import FIELD, SIZES, judged, latent, marks, matrix


def independent(
    rng: Generator, n: int, truth: np.ndarray, shared: float = 0.5
) -> dict[str, Outcome]:
    return judged(matrix(marks(truth, latent(rng, len(truth), n, shared))), truth)


def missing(rng: Generator, n: int) -> dict[str, Outcome]:
    values = marks(FIELD, latent(rng, len(FIELD), n))
    return judged(matrix(np.where(rng.random(values.shape) < 0.15, np.nan, values)), FIELD)


def repeats(rng: Generator, n: int, truth: np.ndarray) -> dict[str, Outcome]:
    lasting = np.sqrt(0.7) * latent(rng, len(truth), n)
    epochs = [
        marks(truth, lasting + np.sqrt(0.3) * rng.normal(size=lasting.shape)) for _ in range(5)
    ]
    return judged(matrix(np.mean(epochs, axis=0), binary=True, averaged=True), truth)


def clusters(rng: Generator, count: int) -> dict[str, Outcome]:
    """Passages with 1 to 20 questions, on which each model has good and bad days."""
    cluster = np.repeat(np.arange(count), np.resize([1, 2, 3, 5, 20], count))
    normals = latent(rng, len(FIELD), count)[:, cluster] + latent(rng, len(FIELD), len(cluster))
    return judged(matrix(marks(FIELD, normals / np.sqrt(2)), {"cluster": cluster}), FIELD)


NEAR_PERFECT = np.array([1, 0.995, 0.99, 0.97, 0.9])
SCENARIOS: dict[str, Scenario] = {
    **{
        f"{name}, n={n}": partial(scenario, n=n, **options)
        for name, scenario, options in (
            ("binary", independent, {"truth": FIELD}),
            ("binary, 10 tied", independent, {"truth": np.full(10, 0.6)}),
            ("binary, near 100%", independent, {"truth": NEAR_PERFECT}),
            ("binary, near-identical models", independent, {"truth": FIELD, "shared": 0.99}),
            ("binary, 15% missing", missing, {}),
            ("5 repeats", repeats, {"truth": FIELD}),
            ("5 repeats, near 100%", repeats, {"truth": NEAR_PERFECT}),
        )
        for n in SIZES
    },
    **{f"{count} unequal clusters": partial(clusters, count=count) for count in (5, 15, 100)},
}
