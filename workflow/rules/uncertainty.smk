# Scores and ranks.


rule rank_models:
    """Score and rank each model."""
    input:
        results="results/{name}/results.parquet",
        code=code("rank_models"),
    output:
        "results/{name}/leaderboard.parquet",
    log:
        "results/{name}/logs/rank_models.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
    script:
        "../scripts/rank_models.py"
