"""The Bradley-Terry fit and its covariance. `points[i, j]` is i's wins over j, a tie as half."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from evalclaims.data.arrays import divide
from evalclaims.data.votes import Votes

ELO, CENTRE = 400 / np.log(10), 1000
MOST_STEPS = 100
# Of more clusters than this, the smallest lack the leverage for which the jackknife corrects.
JACKKNIFE_CLUSTERS = 200


@dataclass(frozen=True)
class Fit:
    strength: np.ndarray  # log odds, with mean 0 in each component; NaN for a model alone in one
    component: np.ndarray  # 0 is the largest
    converged: bool

    @property
    def rating(self) -> np.ndarray:
        return CENTRE + ELO * self.strength

    @property
    def ranked(self) -> np.ndarray:
        """The members of the largest component, unless another is as large."""
        sizes = np.bincount(self.component, minlength=2)
        return (self.component == 0) & (sizes[0] > max(sizes[1], 1))


def points_of(tally: np.ndarray) -> np.ndarray:
    return tally[..., 2] + tally[..., 1] / 2


def components(points: np.ndarray) -> np.ndarray:
    """Gaps are finite only among models that can each be reached from the others by wins."""
    arrows = points > 0
    if len(arrows) > 1 and all(way[way[0]].any(axis=0).all() for way in (arrows, arrows.T)):
        return np.zeros(len(arrows), int)  # all are two wins from the first model, both ways
    labels = connected_components(arrows, connection="strong")[1]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def fit(points: np.ndarray) -> Fit:
    component, strength, converged = components(points), np.full(len(points), np.nan), True
    for label in np.flatnonzero(np.bincount(component) > 1):
        inside = component == label
        strength[inside], done = _newton(points[np.ix_(inside, inside)])
        converged &= done
    return Fit(strength, component, converged)


def inverse_information(points: np.ndarray, strength: np.ndarray) -> np.ndarray:
    p = expit(strength[:, None] - strength)
    return _inverse(_laplacian((points + points.T) * p * p.T))


def refit(points: np.ndarray, strength: np.ndarray, inverse: np.ndarray) -> Fit:
    """`fit`, from the strengths and the inverse information of nearly the same votes.

    Newton's steps keep that one inverse. Unless each is under half the last, it starts afresh.
    """
    component, games, wins, last = components(points), points + points.T, points.sum(axis=1), 2.0
    while not component.any() and np.ptp(strength) < 100:
        odds = np.exp(strength)
        step = inverse @ (wins - odds * (games / (odds[:, None] + odds)).sum(axis=1))
        strength, size = strength + step, np.abs(step).max()
        if size < 1e-11:
            return Fit(strength - strength.mean(), component, True)
        if not size < last / 2:
            break
        last = size
    return fit(points)


def _newton(points: np.ndarray) -> tuple[np.ndarray, bool]:
    def likelihood(strength: np.ndarray) -> float:
        return (points * log_expit(strength[:, None] - strength)).sum()

    strength, games = np.zeros(len(points)), points + points.T
    for _ in range(MOST_STEPS):
        p = expit(strength[:, None] - strength)
        gradient = (points * p.T - points.T * p).sum(axis=1)
        step = _inverse(_laplacian(games * p * p.T)) @ gradient
        if np.abs(step).max() < 1e-10:
            return strength - strength.mean(), True
        floor = likelihood(strength) * (1 + 1e-12)
        while likelihood(strength + step) < floor:
            step /= 2
        strength = strength + step
    return strength - strength.mean(), False


def _laplacian(weights: np.ndarray) -> np.ndarray:
    return np.diag(weights.sum(axis=1)) - weights


def _inverse(information: np.ndarray) -> np.ndarray:
    """The inverse on strengths that sum to 0. A common shift changes no chance."""
    level = information.diagonal().mean()
    return np.linalg.inv(information + level / len(information)) - 1 / (level * len(information))


def vote_covariance(tally: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The sandwich for independent votes, which allows for ties and for a poor fit.

    Each model also gets four votes' worth of the binomial variance, so that a few like votes do
    not pass for certainty.
    """
    games, p = tally.sum(axis=2), expit(strength[:, None] - strength)
    squares = (tally * (np.arange(3) / 2 - p[..., None]) ** 2).sum(axis=2)
    weights, played = games * p * p.T, games.sum(axis=1)
    bread = _inverse(_laplacian(weights))
    meat = squares + weights * 4 / np.minimum(played[:, None], played)
    return bread @ _laplacian(meat) @ bread


def cluster_covariance(
    votes: Votes, inside: np.ndarray, strength: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The covariance among `inside` with clusters as units, and each model's number of clusters.

    The number is given twice: as counted, and as Kish's effective number.
    """
    assert votes.cluster is not None
    used = inside[votes.a] & inside[votes.b] & (votes.a != votes.b) & (votes.count > 0)
    position, size = np.cumsum(inside) - 1, len(strength)
    a, b, count = position[votes.a[used]], position[votes.b[used]], votes.count[used]
    cluster = np.unique(votes.cluster[used], return_inverse=True)[1]
    p = expit(strength[a] - strength[b])
    surprise, weight = count * (votes.halves[used] / 2 - p), count * p * (1 - p)

    def by_cluster(first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((np.r_[first, second], (np.r_[cluster, cluster], np.r_[a, b])))

    def information(rows: np.ndarray | slice) -> np.ndarray:
        pairs = np.bincount(a[rows] * size + b[rows], weight[rows], size * size).reshape(size, size)
        return _laplacian(pairs + pairs.T)

    scores, inverse = by_cluster(surprise, -surprise), _inverse(information(slice(None)))
    votes_in = by_cluster(count, count).astype(float)
    seen = (votes_in > 0).sum(axis=0)
    effective = divide(votes_in.sum(axis=0) ** 2, votes_in.power(2).sum(axis=0), 0)
    return jackknife(cluster, count, scores, information, inverse, seen), seen, effective


def jackknife(
    cluster: np.ndarray,
    count: np.ndarray,
    scores: sparse.csr_array,
    information: Callable[[np.ndarray | slice], np.ndarray],
    inverse: np.ndarray,
    seen: np.ndarray,
) -> np.ndarray:
    """The covariance from each cluster's gradient, `scores`, and the information in given rows.

    `inverse` is that of the information in all rows. `seen` counts each parameter's clusters.
    """
    clusters, total = scores.shape[0], information(slice(None))
    heavy = np.ones(clusters, bool)
    if clusters > JACKKNIFE_CLUSTERS:
        heavy = np.bincount(cluster, count) > 2 * count.sum() / JACKKNIFE_CLUSTERS
    # A model that few clusters hold has absorbed their surprise.
    bread, light = inverse * np.sqrt(divide(seen, seen - 1.0, 1)), scores[~heavy]
    sandwich = bread @ (light.T @ light).toarray() @ bread.T
    order, ends = np.argsort(cluster, kind="stable"), np.r_[0, np.cumsum(np.bincount(cluster))]
    # One Newton step from the fit stands in for the refit without each cluster.
    moves = scores[heavy].toarray()
    for move, at in zip(moves, np.flatnonzero(heavy), strict=True):
        rest = total - information(order[ends[at] : ends[at + 1]])
        move[:] = np.linalg.pinv(rest, 1e-10, hermitian=True) @ move
    return sandwich + moves.T @ moves * (1 - 1 / clusters)
