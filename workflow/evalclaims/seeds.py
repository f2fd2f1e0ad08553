"""Named random streams."""

import hashlib

import numpy as np


def stream(seed: int, name: str | bytes) -> np.random.Generator:
    """A generator that depends on the seed and its own name alone, so no stream moves another."""
    digest = hashlib.sha256(name.encode() if isinstance(name, str) else name).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16], "big")])
