# Intervals for scores, gaps and ranks.


rule rank_models:
    """Test every pair, and rank models and methods with intervals."""
    input:
        results="results/{name}/results.parquet",
        code=code("rank_models"),
    output:
        "results/{name}/leaderboard.parquet",
        "results/{name}/pairs.parquet",
        "results/{name}/replicates.parquet",
    log:
        "results/{name}/logs/rank_models.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        ranking=section("ranking"),
        claims=claims,
    script:
        "../scripts/rank_models.py"
