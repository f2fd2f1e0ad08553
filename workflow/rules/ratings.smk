# Ratings from pairwise votes.


rule derive_votes:
    """Turn per-item scores into votes, and rate them under other judges too."""
    input:
        results="results/{name}/results.parquet",
        code=code("derive_votes"),
    output:
        "results/{name}/votes.parquet",
        "results/{name}/rating_judges.parquet",
    log:
        "results/{name}/logs/derive_votes.log",
    wildcard_constraints:
        name=one_of(set(NAMES) - set(CONFIG.names("votes"))),
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        split=setting("scoring", "split"),
        judge=setting("ratings", "judge"),
        tie_margin=setting("ratings", "tie_margin"),
        pass_mark=setting("ratings", "pass_mark"),
    script:
        "../scripts/derive_votes.py"


rule fit_ratings:
    """Fit ratings, in the whole pool and in others."""
    input:
        votes="results/{name}/votes.parquet",
        code=code("fit_ratings"),
    output:
        "results/{name}/ratings.parquet",
        "results/{name}/rating_pools.parquet",
        "results/{name}/rating_reversals.parquet",
    log:
        "results/{name}/logs/fit_ratings.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        confidence=setting("ranking", "confidence"),
        top=setting("ratings", "top"),
        copies=setting("ratings", "copies"),
    script:
        "../scripts/fit_ratings.py"
