# Tasks that are scored by log-likelihood, through lm-evaluation-harness.


rule check_harness:
    """Load the code of each model and task, before any of them runs."""
    input:
        tasks=source_files,
        code=code("check_harness"),
    output:
        "results/{name}/checked.parquet",
    log:
        "results/{name}/logs/check_harness.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("harness")),
    conda:
        ENVIRONMENT
    resources:
        **needs(4000, minutes=30),
    params:
        seed=CONFIG.seed,
        local_harness=lambda wildcards: CONFIG.benchmark(wildcards.name).harness.model_dump(),
    script:
        "../scripts/check_harness.py"


rule run_harness:
    """Run the harness for one model."""
    input:
        tasks=source_files,
        checked=ancient("results/{name}/checked.parquet"),
        code=code("run_harness"),
    output:
        directory("results/{name}/harness/{key}"),
    log:
        "results/{name}/logs/harness_{key}.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("harness")),
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **needs(64000, minutes=1440),
    params:
        seed=CONFIG.seed,
        model=model_name,
        local_harness=harness_settings,
        local_cache=CACHE,
    script:
        "../scripts/run_harness.py"


rule read_harness:
    """Read the harness's logs, under the config's names for the models."""
    input:
        logs=per_model("results/{name}/harness/{key}"),
        code=code("read_harness"),
        origin=other_origin,
    output:
        "results/{name}/results.parquet",
    log:
        "results/{name}/logs/read_harness.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("harness")),
    conda:
        ENVIRONMENT
    resources:
        **needs(4000, minutes=20),
    params:
        seed=CONFIG.seed,
        models=lambda wildcards: list(models_of(wildcards)),
        options=lambda wildcards: CONFIG.benchmark(wildcards.name).read_options(),
    script:
        "../scripts/read_harness.py"
