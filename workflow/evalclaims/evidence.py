"""What every step starts from: the settings, and the results in the forms that analyses share."""

from collections.abc import Callable
from functools import cached_property

import pandas as pd

from evalclaims.config.benchmark import Benchmark
from evalclaims.stats.observed import Observed, observe


class Evidence:
    """Each form of the results is built once, on first use."""

    def __init__(self, settings: Benchmark, load_results: Callable[[], pd.DataFrame]) -> None:
        self.settings = settings
        self._load_results = load_results

    @cached_property
    def results(self) -> pd.DataFrame:
        return self._load_results()

    @cached_property
    def observed(self) -> Observed:
        return observe(self.results, self.settings.scoring.split, flips=True)
