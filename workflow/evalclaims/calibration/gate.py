"""How often a loss of just the margin passes the gate, and whether a plan gives its power."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from evalclaims.calibration.benchmarks import Shape, evidence_of
from evalclaims.calibration.tally import NOMINAL, Outcome, Scenario
from evalclaims.calibration.truths import latent, marks, matrix
from evalclaims.calibration.verdicts import NO_CHECKS
from evalclaims.claims.verdict import judge
from evalclaims.config.benchmark import Benchmark
from evalclaims.config.load import load_benchmark
from evalclaims.data.matrix import Scores
from evalclaims.gate.cost import excess, paired_costs
from evalclaims.gate.fixed import fixed_gate
from evalclaims.gate.runs import NEW, OLD
from evalclaims.planning import plan
from evalclaims.stats.contrasts import Contrasts
from evalclaims.stats.power import Goal, Pilot
from evalclaims.stats.sampling import Sample
from evalclaims.stats.sequential import anytime_p

MARGIN, POWER, ALPHA = 0.02, 0.8, 1 - NOMINAL
COST_LIMIT = 0.1
AT_MARGIN = {NEW: 0.7 - MARGIN, OLD: 0.7}


@cache
def _settings() -> Benchmark:
    claim = {"no_worse": NEW, "than": OLD, "margin": MARGIN, "tolerances": NO_CHECKS}
    return load_benchmark({"claims": [claim], "weighting": "task"}, "calibration")


def _not_passed(passed: bool) -> dict[str, Outcome]:
    return {"not wrongly passed": Outcome(np.array(not passed))}


def at_margin(rng: Generator, shape: Shape) -> dict[str, Outcome]:
    """The gate passes only if this claim holds, so this bounds its error."""
    evidence = evidence_of(shape.draw(rng, AT_MARGIN), _settings())
    return _not_passed(judge(evidence, _settings().claims)[0].holds)


def failures_missing(rng: Generator, items: int = 1000) -> dict[str, Outcome]:
    """NEW lacks a fifth of the items that it would have failed, which flatters its mean."""
    new, old = Shape((items,)).draw(rng, AT_MARGIN).values
    table = pd.DataFrame({"item": np.tile(np.arange(items).astype(str), 2), "task": "all"})
    table = table.assign(model=np.repeat([NEW, OLD], items), score=[*new, *old])
    lacking = (table["model"] == NEW) & (table["score"] == 0) & (rng.random(2 * items) < 0.2)
    return _not_passed(fixed_gate(table[~lacking], _settings().claims[0], _settings()).passed())


def peeking(rng: Generator, kinds: dict[float, int]) -> dict[str, Outcome]:
    """A look after every item. `kinds` counts the items by their weighted difference."""
    values = rng.permutation(np.repeat([*kinds], [*kinds.values()]))
    return _not_passed(anytime_p(values, values.mean(), len(values)).min() < ALPHA)


@dataclass(frozen=True)
class Costs:
    """Log-normal costs. Half of the variance of their logarithm is the item's, in both runs."""

    items: int
    spread: float = 1  # of the logarithm
    clusters: int | None = None
    runaways: float = 0  # the share of NEW's items that cost 20 times as much

    def table(self, rng: Generator) -> pd.DataFrame:
        """Two runs with the same expected cost."""
        columns = {"item": np.arange(self.items)}
        logs = rng.normal(size=(3, self.items))
        if self.clusters:
            columns["cluster"] = np.arange(self.items) % self.clusters
            luck = rng.normal(size=(3, self.clusters))[:, columns["cluster"]]
            logs = np.sqrt(0.7) * logs + np.sqrt(0.3) * luck
        new, old = np.exp(self.spread * (logs[:2] + logs[2]) / np.sqrt(2))
        new *= np.where(rng.random(self.items) < self.runaways, 20, 1) / (1 + 19 * self.runaways)
        table = pd.DataFrame({name: np.tile(ids.astype(str), 2) for name, ids in columns.items()})
        return table.assign(model=np.repeat([NEW, OLD], self.items), score=1.0, cost=[*new, *old])


def cost_at_limit(rng: Generator, costs: Costs) -> dict[str, Outcome]:
    """A rise of just the limit should not pass. `power` is for a cost that has not changed."""
    sample = paired_costs(costs.table(rng), "cost", _settings())
    assert sample is not None
    # The test is the same in any unit, so equal costs are at the boundary of a limit of 0.
    passed, power = (
        excess(sample, ratio).interval(2 * ALPHA)[1][0] < 0 for ratio in (1, 1 + COST_LIMIT)
    )
    return {"not wrongly passed": Outcome(np.array(not passed), power=float(power))}


@dataclass(frozen=True)
class Design:
    """Benchmarks of any size, on which the first model leads by `gap`."""

    gap: float
    margin: float | None = None
    shares: tuple[float, ...] = (1,)  # of the items, in tasks that weigh the same
    cluster_size: int = 1
    repeats: int = 1
    graded: bool = False

    @property
    def goal(self) -> Goal:
        return Goal(-self.margin, ALPHA, POWER) if self.margin else Goal(0, ALPHA / 2, POWER)

    def pair(self, rng: Generator, items: int) -> Contrasts:
        sample = Sample.of(self._scores(rng, items), "task", confidence=NOMINAL)
        return Contrasts.of(sample, np.array([0]), np.array([1]))

    def _scores(self, rng: Generator, items: int) -> Scores:
        columns = {"task": np.searchsorted(np.cumsum(self.shares), np.arange(items) / items)}
        normals, accuracy = latent(rng, 2, items), np.array([0.7 + self.gap, 0.7])
        if self.cluster_size > 1:
            columns["cluster"] = np.arange(items) // self.cluster_size
            luck = latent(rng, 2, items)[:, columns["cluster"]]
            normals = np.sqrt(0.8) * normals + np.sqrt(0.2) * luck
        if self.graded:  # marks from 0 to 1 in steps of a quarter, whose mean is the accuracy
            steps = [marks(accuracy + shift, normals) for shift in (-0.2, -0.1, 0.1, 0.2)]
            return matrix(np.mean(steps, axis=0), columns)
        samples = np.sqrt(0.7) * normals + np.sqrt(0.3) * rng.normal(size=(self.repeats, 2, items))
        values = np.mean([marks(accuracy, sample) for sample in samples], axis=0)
        return replace(matrix(values, columns), binary=True, averaged=self.repeats > 1)


def _succeeds(pair: Contrasts, gap: float, goal: Goal) -> dict[str, Outcome]:
    """The lower limit holds if it is below the true gap. Its `power` should be that planned."""
    low = pair.interval(2 * goal.tail)[0]
    return {"planned for 80%": Outcome(low <= gap, power=low > goal.line)}


def from_pilot(rng: Generator, design: Design, pilot_items: int = 500) -> dict[str, Outcome]:
    """Each simulation plans from a pilot of its own."""
    pilot = Pilot.of(design.pair(rng, pilot_items), design.goal.tail)
    items = pilot.items_for(design.gap, design.goal)
    return _succeeds(design.pair(rng, items), design.gap, design.goal)


@cache
def _planned(design: Design, discordant: float) -> int:
    rates = (0.7 + design.gap, 0.7)
    return plan(rates=rates, discordant=discordant, margin=design.margin, power=POWER)["items"][0]


def from_rates(rng: Generator, design: Design, discordant: float) -> dict[str, Outcome]:
    shares = [(discordant + design.gap) / 2, (discordant - design.gap) / 2, 1 - discordant]
    won_lost_tied = np.array([[1.0, 0], [0, 1], [1, 1]])
    values = rng.choice(won_lost_tied, _planned(design, discordant), p=shares).T
    pair = Contrasts.of(Sample.of(matrix(values.copy())), np.array([0]), np.array([1]))
    return _succeeds(pair, design.gap, design.goal)


SHAPES = {
    "200 items": Shape((200,)),
    "2,000 items": Shape((2000,)),
    "4 unequal tasks": Shape((50, 150, 300, 500)),
    "40 clusters": Shape((1000,), clusters=40),
}
PEEKED: dict[str, dict[float, int]] = {
    "2,000 items": {1: 180, -1: 220, 0: 1600},
    "2,000 items, rare losses only": {-1: 40, 0: 1960},
    "2,000 weighted items": {1: 40, -1: 60, 0.25: 150, -0.25: 150, 0: 1600},
}
COSTS = {
    "200 items, mild skew": Costs(200, spread=0.5),
    "30 items": Costs(30),
    "200 items": Costs(200),
    "2,000 items": Costs(2000),
    "200 items, strong skew": Costs(200, spread=2),
    "40 clusters": Costs(1000, clusters=40),
    "500 items, 1% runaways": Costs(500, spread=0.5, runaways=0.01),
}
PILOTS = {
    "a gap": Design(0.05),
    "a margin": Design(0, 0.04),
    "a gap, unequal tasks": Design(0.07, shares=(0.1, 0.3, 0.6)),
    "a margin, unequal tasks": Design(0, 0.06, shares=(0.1, 0.3, 0.6)),
    "a gap, clusters of 10": Design(0.06, cluster_size=10),
    "a margin, clusters of 10": Design(0, 0.05, cluster_size=10),
    "a gap, 4 repeats": Design(0.04, repeats=4),
    "a margin, graded scores": Design(0, 0.03, graded=True),
}
RATES = {
    "a gap": (Design(0.03), 0.1),
    "a gap, all changes gains": (Design(0.02), 0.02),
    "a margin": (Design(0, 0.02), 0.1),
    "a margin, 1% discordant": (Design(0, 0.01), 0.01),
}
SCENARIOS: dict[str, Scenario] = {
    **{f"gate; {name}": partial(at_margin, shape=shape) for name, shape in SHAPES.items()},
    "gate; failures missing": failures_missing,
    **{f"cost limit; {name}": partial(cost_at_limit, costs=costs) for name, costs in COSTS.items()},
    **{f"peeking; {name}": partial(peeking, kinds=kinds) for name, kinds in PEEKED.items()},
    **{f"plan from a pilot; {name}": partial(from_pilot, design=d) for name, d in PILOTS.items()},
    **{
        f"plan from rates; {name}": partial(from_rates, design=design, discordant=discordant)
        for name, (design, discordant) in RATES.items()
    },
}
