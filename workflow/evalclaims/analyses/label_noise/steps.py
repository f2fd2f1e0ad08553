"""The steps that the package declares."""

import pandas as pd

from evalclaims.analyses.label_noise.flips import noise_fragility
from evalclaims.analyses.label_noise.sweep import noise_sweep
from evalclaims.config.benchmark import Benchmark
from evalclaims.evidence import Evidence


def _etas(settings: Benchmark) -> list[float]:
    """The grid always holds the levels that the scatter draws."""
    return sorted({*settings.noise.etas, *settings.scatter.etas})


def sweep_noise(evidence: Evidence) -> pd.DataFrame:
    s = evidence.settings
    return noise_sweep(
        evidence.observed,
        _etas(s),
        draws=s.noise.draws,
        flips=s.noise.flips,
        **dict(s.scoring),
        seed=s.seed,
    )


def measure_noise(evidence: Evidence) -> tuple[pd.DataFrame, ...]:
    s = evidence.settings
    return noise_fragility(
        evidence.observed,
        _etas(s),
        **dict(s.scoring),
        confidence=s.ranking.confidence,
        max_pairs=s.ranking.max_pairs,
    )
