"""Times other packages and prints JSON. speed.py runs this in the peers' own environment."""

import json

import arenakit
import evalica
import evalstats
import honestboard
import numpy as np
import pandas as pd
from benchbench.measures.cardinal import get_sensitivity
from rliable import library
from scipy import stats
from workloads import MODELS, RESAMPLES, TASKS, item_scores, seconds, votes

values, task = item_scores()
names = [f"m{i}" for i in range(MODELS)]
by_task = pd.DataFrame(values.T).groupby(task).mean().T
by_run = {name: row.reshape(TASKS, -1).T for name, row in zip(names, values, strict=True)}


def scipy_bootstrap():
    stats.bootstrap(
        (values,), np.mean, axis=1, n_resamples=RESAMPLES, batch=20, method="percentile"
    )


def rliable():
    library.get_interval_estimates(by_run, lambda x: np.array([x.mean()]), reps=RESAMPLES)


def benchbench():
    get_sensitivity(by_task, list(by_task), num_steps=30, stop_threshold=0, use_weighted_loss=True)


battles = votes()


def arenakit_ratings():
    rows = battles.to_dict("records")
    arena = arenakit.Arena([arenakit.Battle(**row) for row in rows])
    arenakit.bootstrap(arena, n_resamples=100)


def evalica_ratings():
    labels = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    sides = battles["model_a"], battles["model_b"], battles["winner"].map(labels)
    evalica.bootstrap(evalica.bradley_terry, *sides, n_resamples=10, bootstrap_method="percentile")


timings = {
    "intervals": {
        "honestboard": seconds(lambda: honestboard.Board(names, values).rank_summary(RESAMPLES), 3),
        "scipy.stats.bootstrap": seconds(scipy_bootstrap, 1),
        "evalstats": seconds(lambda: evalstats.bootstrap_ranks(values, names, RESAMPLES), 1),
        "rliable": seconds(rliable, 1),
    },
    "task weights": {"benchbench, 30 steps": seconds(benchbench, 1)},
    "ratings": {
        "arenakit, 100 resamples": seconds(arenakit_ratings, 1),
        "evalica, 10 resamples": seconds(evalica_ratings, 1),
    },
}
print(json.dumps(timings))
