"""Time F1 with intervals beside SciPy's bootstrap over scikit-learn's function.

Usage: python tests/perf/statistics_speed.py
"""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import f1_score
from workloads import ITEMS, MODELS, seconds

import evalclaims

BOOTSTRAPPED = 3  # models; the time is then scaled to all


def main():
    rng = np.random.default_rng(0)
    label = (rng.random(ITEMS) < 0.05).astype(int)
    said = label ^ (rng.random((MODELS, ITEMS)) < np.linspace(0.01, 0.1, MODELS)[:, None])
    results = pd.DataFrame(
        {
            "model": np.repeat([f"m{i}" for i in range(MODELS)], ITEMS),
            "item": np.tile([f"i{i}" for i in range(ITEMS)], MODELS),
            "label": np.tile(label, MODELS),
            "prediction": said.ravel(),
            "score": 1.0 * (said == label).ravel(),
        }
    )

    def bootstrap():
        look = {"paired": True, "vectorized": False, "n_resamples": 1000, "method": "percentile"}
        for own in said[:BOOTSTRAPPED]:
            stats.bootstrap((label, own), f1_score, rng=rng, **look)

    ours = seconds(lambda: evalclaims.leaderboard(results, statistic="f1"), 5)
    theirs = seconds(bootstrap, 1) * MODELS / BOOTSTRAPPED
    print(f"F1: {ours:.2f} s, against {theirs:.0f} s, which is {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    main()
