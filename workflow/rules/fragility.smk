# What it takes to overturn each lead or bias each score.


rule find_tipping_points:
    """Find the least change of task mix that erases each lead."""
    input:
        results="results/{name}/results.parquet",
        code=code("find_tipping_points"),
    output:
        "results/{name}/tipping_points.parquet",
    log:
        "results/{name}/logs/find_tipping_points.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        ranking=section("ranking"),
        tolerance=setting("tolerances", "task_mix"),
    script:
        "../scripts/find_tipping_points.py"


rule measure_noise:
    """Find the chance that flips erase each lead, and correct scores for them."""
    input:
        results="results/{name}/results.parquet",
        code=code("measure_noise"),
    output:
        "results/{name}/noise_flips.parquet",
        "results/{name}/noise_corrected.parquet",
    log:
        "results/{name}/logs/measure_noise.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        ranking=section("ranking"),
        etas=setting("noise", "etas"),
    script:
        "../scripts/measure_noise.py"


rule measure_flaws:
    """Measure the bias from flagged items, and bound that from unflagged ones."""
    input:
        results="results/{name}/results.parquet",
        code=code("measure_flaws"),
    output:
        "results/{name}/flaw_bias.parquet",
        "results/{name}/flaw_limits.parquet",
        "results/{name}/flaw_bounds.parquet",
    log:
        "results/{name}/logs/measure_flaws.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        ranking=section("ranking"),
        fractions=setting("flaws", "fractions"),
    script:
        "../scripts/measure_flaws.py"
