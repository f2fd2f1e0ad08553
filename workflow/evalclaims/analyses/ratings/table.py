"""Ratings on the Elo scale, with intervals for ratings and for ranks."""

import numpy as np
import pandas as pd
from scipy import special

from evalclaims.analyses.ratings import bradley_terry as bt
from evalclaims.analyses.ratings.facts import RatingFacts
from evalclaims.analyses.ratings.resamples import degenerate_share
from evalclaims.data.arrays import divide
from evalclaims.data.votes import Votes
from evalclaims.errors import listing
from evalclaims.stats.intervals import alpha_of
from evalclaims.stats.multiplicity import holm
from evalclaims.stats.ranks import tied_ranks

FEWEST_UNITS = 10


def ratings(votes: pd.DataFrame, *, confidence: float = 0.95, seed: int = 0) -> pd.DataFrame:
    """Bradley-Terry ratings with mean 1000, a tie as half a win. 400 points are odds of 10 to 1.

    Intervals take each `cluster` (or `prompt`) as a unit where that is given. Ratings compare only
    within a `component`, and a model that is undefeated or never won has none. `seed` affects only
    `degenerate_resamples`, the share of resamples that have no finite fit.
    """
    coded, alpha = Votes.of(votes), alpha_of(confidence)
    tally = coded.tally()
    points = bt.points_of(tally)
    fit, played = bt.fit(points), tally.sum(axis=(1, 2))
    stderr, df, effective, degenerate, wins, losses = np.full((6, len(points)), np.nan)
    for label in np.unique(fit.component[~np.isnan(fit.strength)]):
        inside = fit.component == label
        stderr[inside], df[inside], effective[inside], decided = _errors(
            coded, tally, fit, inside, alpha
        )
        wins[inside], losses[inside] = decided.sum(axis=1), decided.sum(axis=0)
        degenerate[inside] = degenerate_share(coded, points, inside, seed)
    reach, ranked = bt.ELO * special.stdtrit(df, 1 - alpha / 2) * stderr, fit.ranked
    table = pd.DataFrame(
        {
            "model": coded.models,
            "rating": fit.rating,
            "stderr": bt.ELO * stderr,
            "rating_low": fit.rating - reach,
            "rating_high": fit.rating + reach,
            "rank": pd.Series(rating_ranks(fit), dtype="Int64"),
            "rank_low": pd.Series(1 + losses, dtype="Int64").where(ranked),
            "rank_high": pd.Series(ranked.sum() - wins, dtype="Int64").where(ranked),
            "could_be_first": ranked & (losses == 0),
            "votes": played.astype(int),
            "win_rate": divide(points.sum(axis=1), played),
            "component": fit.component + 1,
            "degenerate_resamples": degenerate,
            "too_few": ~(df + 1 >= FEWEST_UNITS)
            | (effective < FEWEST_UNITS - 1e-9)
            | (degenerate > alpha),
        }
    )
    table["note"] = pd.Series(
        [_note(row, fit) for row in table.itertuples()], dtype="str", index=table.index
    )
    order = np.lexsort((-table["rating"].round(6), fit.component))
    table = table.iloc[order].reset_index(drop=True)
    return RatingFacts(
        confidence=confidence,
        sampled="votes" if coded.cluster is None else "prompts or other clusters of votes",
        converged=fit.converged,
        warnings=_warnings(table, coded, fit),
    ).onto(table)


def rating_ranks(fit: bt.Fit) -> np.ndarray:
    """NaN for the unranked. Ratings that differ by less than the fit's tolerance tie."""
    rank = np.full(len(fit.strength), np.nan)
    rank[fit.ranked] = tied_ranks(np.round(fit.rating[fit.ranked], 6))
    return rank


def _errors(
    votes: Votes, tally: np.ndarray, fit: bt.Fit, inside: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Standard errors, degrees of freedom, effective units, and who beats whom after Holm."""
    own, strength = tally[np.ix_(inside, inside)], fit.strength[inside]
    covariances, units = [bt.vote_covariance(own, strength)], own.sum(axis=(1, 2))
    effective = units
    if votes.cluster is not None:
        clustered, units, effective = bt.cluster_covariance(votes, inside, strength)
        covariances.append(clustered)  # never narrower than for independent votes
    a, b = np.triu_indices(len(strength), 1)
    df, gap = np.where(units > 1, units - 1.0, np.nan), strength[a] - strength[b]
    variance = np.max([c[a, a] + c[b, b] - 2 * c[a, b] for c in covariances], axis=0)
    p = 2 * special.stdtr(np.minimum(df[a], df[b]), -np.abs(gap) / np.sqrt(variance))
    significant, decided = holm(p) < alpha, np.zeros((len(strength),) * 2, bool)
    decided[a, b], decided[b, a] = significant & (gap > 0), significant & (gap < 0)
    stderr = np.sqrt(np.max([c.diagonal() for c in covariances], axis=0))
    return np.where(units > 1, stderr, np.nan), df, effective, decided


def _note(row: pd.Series, fit: bt.Fit) -> str | None:
    if np.isnan(row.rating):
        causes = {1.0: "it is undefeated", 0.0: "it never won or tied"}
        cause = causes.get(row.win_rate, "no chain of wins leads from it back to it")
        return f"No finite rating: {cause if row.votes else 'it has no votes'}."
    conditions = {
        "The fit did not converge.": not fit.converged,
        "Disconnected: it compares only within its component.": pd.isna(row.rank),
        "No interval: it needs two votes or clusters.": np.isnan(row.stderr),
        "Too few votes or clusters, or a few clusters hold most votes.": row.too_few
        and pd.notna(row.stderr),
    }
    return " ".join(text for text, holds in conditions.items() if holds) or None


def _warnings(table: pd.DataFrame, votes: Votes, fit: bt.Fit) -> list[str]:
    rated = table.dropna(subset="rating")
    unrated = table["model"][table["rating"].isna()]
    share, mirrored = table["degenerate_resamples"].max(), votes.count[votes.a == votes.b].sum()
    conditions = {
        f"The fit did not converge in {bt.MOST_STEPS} steps.": not fit.converged,
        f"No finite rating exists for {listing(unrated)}; see `note`.": len(unrated),
        "The votes are disconnected: ratings in different components cannot be compared.": (
            rated["component"].nunique() > 1
        ),
        f"{share:.0%} of resamples have no finite fit.": share >= 0.01,
        f"The data are too few for {rated['too_few'].sum():,} intervals.": rated["too_few"].any(),
        f"Left out {mirrored:,.0f} votes between a model and itself.": mirrored,
    }
    return [text for text, holds in conditions.items() if holds]
