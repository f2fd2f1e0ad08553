# The three perturbations of Figure 2, on any results table.


rule sweep_noise:
    """Flip labels at each rate, with predictions fixed."""
    input:
        "results/{name}/results.parquet",
        trigger("sweep_noise"),
    output:
        "results/{name}/noise.parquet",
    log:
        "results/{name}/logs/sweep_noise.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    script:
        "../scripts/write_tables.py"


rule sweep_reweighting:
    """Move weight onto one task, and find where models cross."""
    input:
        "results/{name}/results.parquet",
        trigger("sweep_reweighting"),
    output:
        "results/{name}/reweighting.parquet",
        "results/{name}/crossings.parquet",
    log:
        "results/{name}/logs/sweep_reweighting.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    script:
        "../scripts/write_tables.py"


rule sweep_contamination:
    """Replace test items with training or flawed items."""
    input:
        "results/{name}/results.parquet",
        trigger("sweep_contamination"),
    output:
        "results/{name}/contamination.parquet",
    log:
        "results/{name}/logs/sweep_contamination.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    script:
        "../scripts/write_tables.py"
