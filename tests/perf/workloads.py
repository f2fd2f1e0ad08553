"""The inputs that we and the peers are timed on. Needs only NumPy and pandas."""

import time

import numpy as np
import pandas as pd

MODELS, ITEMS, TASKS = 100, 20_000, 40
RESAMPLES = 1000


def item_scores(binary=True):
    """A (models, items) array, and each item's task."""
    rng = np.random.default_rng(0)
    task = np.arange(ITEMS) * TASKS // ITEMS
    skill = rng.normal(0.5, 0.5, (MODELS, 1)) + rng.normal(0, 0.2, (MODELS, TASKS))[:, task]
    latent = skill + rng.normal(size=ITEMS) + rng.normal(size=(MODELS, ITEMS))
    return (latent > 0).astype(float) if binary else latent, task


def votes(count=1_000_000):
    rng = np.random.default_rng(0)
    names, strength = np.array([f"m{i}" for i in range(MODELS)]), rng.normal(0, 0.7, MODELS)
    a = rng.integers(MODELS, size=count)
    b = (a + rng.integers(1, MODELS, count)) % MODELS
    lead = strength[a] - strength[b] + rng.logistic(size=count)
    winner = np.select([lead > 0.3, lead < -0.3], ["model_a", "model_b"], "tie")
    return pd.DataFrame({"model_a": names[a], "model_b": names[b], "winner": winner})


def seconds(work, repeats):
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
