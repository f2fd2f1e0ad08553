"""How often each verdict is wrong."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from evalclaims.calibration.tally import Outcome, Scenario
from evalclaims.calibration.truths import latent, marks
from evalclaims.claims.steps import judge_claims
from evalclaims.config.claim import Claim, Tolerances
from evalclaims.config.load import load_config
from evalclaims.evidence import Evidence

SETTINGS = load_config({"benchmarks": [{"name": "simulated", "path": "unread"}]}).benchmarks[0]
TOLERANCES = Tolerances(label_flips=0.05, task_mix=2, flawed_fraction=0.01, other_pipelines=True)
BETTER = Claim(better="A", than="B", tolerances=TOLERANCES)
AT_LEAST = Claim(model="A", at_least=0.7, tolerances=TOLERANCES)


def verdict(rng: Generator, n: int, claim: Claim, a: list[float], truth: str) -> dict[str, Outcome]:
    """A has these accuracies on two tasks, and B has 0.7 on both."""
    task = np.arange(n) % 2
    values = marks(np.array([a, [0.7, 0.7]])[:, task], latent(rng, 2, n))
    table = pd.DataFrame(
        {
            "model": np.repeat(["A", "B"], n),
            "task": np.tile(task, 2),
            "item": np.tile(np.arange(n), 2),
        }
    )
    settings = SETTINGS.model_copy(update={"claims": [claim], "seed": int(rng.integers(2**31))})
    given = judge_claims(Evidence(settings, lambda: table.assign(score=values.ravel())))
    # "Unresolved" says nothing, so it is never wrong.
    return {
        f"not wrongly {name}": Outcome(np.array(given["verdict"].item() != name or truth == name))
        for name in ("supported", "fragile", "contradicted")
    }


SCENARIOS: dict[str, Scenario] = {
    f"{name}, n={n}": partial(verdict, n=n, claim=claim, a=a, truth=truth)
    for name, claim, a, truth in (
        ("better: a tie", BETTER, [0.7, 0.7], "contradicted"),
        ("better: a lead of 0.06 on both tasks", BETTER, [0.76, 0.76], "supported"),
        ("better: a lead of 0.06 from one task", BETTER, [0.92, 0.6], "fragile"),
        ("at least: just below", AT_LEAST, [0.699, 0.699], "contradicted"),
        ("at least: 0.06 above", AT_LEAST, [0.76, 0.76], "supported"),
        ("at least: 0.06 above, from one task", AT_LEAST, [0.92, 0.6], "fragile"),
    )
    for n in (200, 2000)
}
