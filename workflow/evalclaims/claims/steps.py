"""The steps that the package declares."""

from evalclaims.claims.verdict import judge_claims

__all__ = ["judge_claims"]
