"""Ratings from votes with known strengths."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from evalclaims.analyses.ratings.bradley_terry import CENTRE, ELO
from evalclaims.analyses.ratings.table import ratings
from evalclaims.calibration.tally import Outcome, Scenario, covers
from evalclaims.calibration.truths import ranks_hold
from evalclaims.data.votes import LABELS

STRENGTH = np.array([0.5, 0.5, 0.4, 0, -0.4, -1])


def arena(
    rng: Generator, n: int, ties: float = 0, prompts: int = 0, largest: float = 0
) -> dict[str, Outcome]:
    """Popular models meet more often. On each prompt, every model has its own luck.

    `largest` is a share of the votes that go to the first prompt.
    """
    size = len(STRENGTH)
    a, b = rng.choice(size, (2, 2 * n), p=np.arange(size + 1, 1, -1) / 27)
    a, b = a[a != b][:n], b[a != b][:n]
    p, columns = expit(STRENGTH[a] - STRENGTH[b]), {}
    if prompts:
        prompt = (prompts * rng.random(len(a)) ** 1.5).astype(int)
        if largest:
            prompt[rng.random(len(a)) < largest] = 0
        luck = rng.uniform(-0.09, 0.09, (prompts, size))
        p, columns = p + luck[prompt, a] - luck[prompt, b], {"prompt": prompt}
    # Ties take equally from wins and losses, which keeps the expected points.
    tied, draw = ties * np.minimum(p, 1 - p), rng.random(len(a))
    winner = np.array(LABELS)[(draw < p - tied).astype(int) + (draw < p + tied)]
    votes = pd.DataFrame({"model_a": a, "model_b": b, "winner": winner, **columns})
    table = ratings(votes).sort_values("model")
    best, worst = (table[end].to_numpy(float, na_value=np.nan) for end in ("rank_low", "rank_high"))
    truth, few = CENTRE + ELO * STRENGTH, table["too_few"]
    return {
        "rating": covers(table["rating_low"], table["rating_high"], truth, few),
        "ranks": Outcome(ranks_hold(best, worst, STRENGTH), worst - best, bool(few.any())),
    }


SCENARIOS: dict[str, Scenario] = {
    **{f"{n} votes": partial(arena, n=n) for n in (200, 2000)},
    **{f"{n} votes, many ties": partial(arena, n=n, ties=0.7) for n in (200, 2000)},
    "3000 votes on 400 prompts, 38% on one": partial(arena, n=3000, prompts=400, largest=0.38),
    **{
        f"3000 votes on {prompts} unequal prompts": partial(arena, n=3000, prompts=prompts)
        for prompts in (13, 50, 400)
    },
}
