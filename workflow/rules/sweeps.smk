# The three perturbations of Figure 2, on any results table.


rule sweep_noise:
    """Flip labels at each rate, with predictions fixed."""
    input:
        results="results/{name}/results.parquet",
        code=code("sweep_noise"),
    output:
        "results/{name}/noise.parquet",
    log:
        "results/{name}/logs/sweep_noise.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        noise=section("noise"),
        scoring=section("scoring"),
    script:
        "../scripts/sweep_noise.py"


rule sweep_reweighting:
    """Move weight onto one task, and find where models cross."""
    input:
        results="results/{name}/results.parquet",
        code=code("sweep_reweighting"),
    output:
        "results/{name}/reweighting.parquet",
        "results/{name}/crossings.parquet",
    log:
        "results/{name}/logs/sweep_reweighting.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        reweighting=reweighting_settings,
        scoring=section("scoring"),
    script:
        "../scripts/sweep_reweighting.py"


rule sweep_contamination:
    """Replace test items with training or flawed items."""
    input:
        results="results/{name}/results.parquet",
        code=code("sweep_contamination"),
    output:
        "results/{name}/contamination.parquet",
    log:
        "results/{name}/logs/sweep_contamination.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        contamination=section("contamination"),
        scoring=section("scoring"),
    script:
        "../scripts/sweep_contamination.py"


rule fit_lines:
    """Fit clean on perturbed scores, a line for each series of panel (c)."""
    input:
        noise="results/{name}/noise.parquet",
        contamination="results/{name}/contamination.parquet",
        code=code("fit_lines"),
    output:
        "results/{name}/scatter.parquet",
        "results/{name}/fits.parquet",
    log:
        "results/{name}/logs/fit_lines.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        scatter=section("scatter"),
    script:
        "../scripts/fit_lines.py"
