"""Bradley-Terry with covariates: a logistic regression with a column per model and per control."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, log_expit

from evalclaims.analyses.ratings import bradley_terry as bt
from evalclaims.analyses.ratings.facts import SIDE
from evalclaims.data.votes import Votes
from evalclaims.errors import InputError, listing

# Log odds beyond this may be on their way to infinity, and have only stalled by rounding.
_EXTREME = 15


@dataclass(frozen=True)
class Design:
    """The votes between two models of one component. Any other vote is explained by infinity."""

    rows: np.ndarray  # which of the votes these are
    x: sparse.csr_array  # the rated models' columns, then the controls'
    points: np.ndarray
    count: np.ndarray
    controls: list[str]
    shifts: np.ndarray  # projects onto the shifts of whole components, which change no chance

    @classmethod
    def of(cls, votes: Votes, plain: bt.Fit, covariates: pd.DataFrame) -> Self:
        rated = ~np.isnan(plain.strength)
        together = plain.component[votes.a] == plain.component[votes.b]
        rows = together & (votes.a != votes.b) & (votes.count > 0)
        if not rows.any():
            raise InputError(
                "no model has a finite rating to adjust", "Add votes", place="controls"
            )
        models = sparse.eye_array(len(rated), format="csr")[:, rated]
        own = sparse.csr_array(covariates.to_numpy()[rows])
        x = sparse.hstack([models[votes.a[rows]] - models[votes.b[rows]], own], format="csr")
        same = plain.component[rated, None] == plain.component[rated]
        shifts = np.pad(same / same.sum(axis=0), (0, own.shape[1]))
        return cls(rows, x, votes.halves[rows] / 2, votes.count[rows], [*covariates], shifts)

    @property
    def models(self) -> int:
        return self.x.shape[1] - len(self.controls)

    def inverse(self, information: np.ndarray) -> np.ndarray:
        """The inverse on strengths that sum to 0 in each component."""
        level = information.diagonal().mean()
        return np.linalg.inv(information + level * self.shifts) - self.shifts / level


@dataclass(frozen=True)
class Controlled:
    fit: bt.Fit
    coefficients: np.ndarray
    # These have an entry for each model, rated or not, and then for each control.
    covariances: list[np.ndarray]  # for independent votes, and for clusters if there are any
    units: np.ndarray
    effective: np.ndarray


def fit_controlled(votes: Votes, plain: bt.Fit, covariates: pd.DataFrame) -> Controlled:
    """Refuses a fit that is not unique, not finite, or not reached."""
    design = Design.of(votes, plain, covariates)
    _require_independent(design)
    estimate, converged = _newton(design)
    if not converged or np.abs(design.x @ estimate).max() > _EXTREME:
        _require_overlap(design)
    if not converged:
        raise InputError(
            f"the fit did not converge in {bt.MOST_STEPS} steps",
            "Use fewer controls, or more votes",
            place="controls",
        )
    kept = np.r_[~np.isnan(plain.strength), np.ones(len(design.controls), bool)]

    def placed(values: np.ndarray) -> np.ndarray:
        whole = np.full((len(kept),) * values.ndim, np.nan)
        whole[np.ix_(*[kept] * values.ndim)] = values
        return whole

    covariances, units, effective = _uncertainty(design, votes, estimate)
    fit = replace(plain, strength=placed(estimate)[: len(votes.models)], converged=True)
    coefficients = estimate[design.models :]
    return Controlled(
        fit, coefficients, [*map(placed, covariances)], *map(placed, (units, effective))
    )


def _gram(x: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    return (x.T @ x.multiply(weights[:, None])).toarray()


def _newton(design: Design) -> tuple[np.ndarray, bool]:
    x, points, count = design.x, design.points, design.count

    def likelihood(estimate: np.ndarray) -> float:
        lead = x @ estimate
        return count @ (points * log_expit(lead) + (1 - points) * log_expit(-lead))

    estimate = np.zeros(x.shape[1])
    for _ in range(bt.MOST_STEPS):
        p = expit(x @ estimate)
        try:
            inverse = design.inverse(_gram(x, count * p * (1 - p)))
        except np.linalg.LinAlgError:
            break
        step = inverse @ (x.T @ (count * (points - p)))
        if np.abs(x @ step).max() < 1e-9:
            return estimate + step, True
        if not np.isfinite(step).all():
            break
        floor = likelihood(estimate) * (1 + 1e-12)
        while likelihood(estimate + step) < floor:
            step /= 2
        estimate = estimate + step
    return estimate, False


def _require_independent(design: Design) -> None:
    """Refuse the first control that the models and the controls before it add up to."""
    gram = _gram(design.x, np.ones(len(design.count))) + design.shifts

    def explained(column: int, by: int) -> bool:
        overlap = gram[:by, column]
        return overlap @ np.linalg.solve(gram[:by, :by], overlap) > gram[column, column] * (
            1 - 1e-9
        )

    for column, name in enumerate(design.controls, design.models):
        earlier = design.controls[: column - design.models]
        if gram[column, column] == 0:
            cause = "it is the same on both sides of every vote between rated models"
        elif name != SIDE and np.ptp(design.x[:, [column]].toarray()) < 1e-12:
            cause = "its form has the same value in every vote, so it stands only for the side"
        elif explained(column, design.models):
            cause = "it follows from which models meet, so its effect cannot be told from theirs"
        elif explained(column, column):
            cause = (
                f"it follows from {listing(earlier)} and the models, so it has no effect of its own"
            )
        else:
            continue
        raise InputError(cause, "Remove it", place=f"control {name!r}")


def _require_overlap(design: Design) -> None:
    """Refuse separation: a direction in which some votes fit ever better, and none worse."""
    from scipy.optimize import linprog  # slow to import, and rarely needed

    x, sign = (
        design.x.multiply(1 / abs(design.x).max(axis=0).toarray()).tocsr(),
        2 * design.points - 1,
    )
    gains, ties = x.multiply(sign[:, None]).tocsr()[sign != 0], x[sign == 0]
    found = linprog(
        -gains.sum(axis=0), -gains, np.zeros(gains.shape[0]), ties, np.zeros(ties.shape[0]), (-1, 1)
    )
    if found.success and found.fun < -1e-6:
        names = np.array(design.controls)[np.abs(found.x[design.models :]) > 1e-9]
        raise InputError(
            f"with {listing(names)}, some votes are predicted without fail (separation), so no "
            "finite fit exists",
            "Use fewer controls, or more votes",
            place="controls",
        )


def _uncertainty(
    design: Design, votes: Votes, estimate: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """The covariances of bradley_terry.py for all columns, and the counted and effective units."""
    x, count, p = design.x, design.count, expit(design.x @ estimate)
    surprise, variance = design.points - p, p * (1 - p)
    total = _gram(x, count * variance)
    bread = design.inverse(total)
    a, b = votes.a[design.rows], votes.b[design.rows]
    played = np.bincount(np.r_[a, b], np.r_[count, count])
    meat = count * (surprise**2 + variance * 4 / np.minimum(played[a], played[b]))
    covariances = [bread @ _gram(x, meat) @ bread]
    # A vote counts for a control by what it says of it beyond the models and the other controls.
    telling = variance[:, None] * (x @ bread[:, design.models :]) ** 2
    shares = sparse.hstack([abs(x[:, : design.models]), sparse.csr_array(telling)], format="csr")
    present = (x != 0).astype(float)
    if votes.cluster is None:
        return covariances, count @ present, (count @ shares) ** 2 / (count @ shares.power(2))
    cluster = np.unique(votes.cluster[design.rows], return_inverse=True)[1]
    summing = sparse.csr_array((count, (cluster, np.arange(len(count)))))
    seen, sizes = (summing @ present > 0).sum(axis=0), summing @ shares
    clustered = bt.jackknife(
        cluster,
        count,
        summing @ x.multiply(surprise[:, None]).tocsr(),
        lambda rows: _gram(x[rows], count[rows] * variance[rows]),
        bread,
        seen,
    )
    return [*covariances, clustered], seen, sizes.sum(axis=0) ** 2 / sizes.power(2).sum(axis=0)
