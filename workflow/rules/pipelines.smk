# How much of a score is the model, and how much the pipeline.


rule preprocess_tests:
    """Score the testbed's fitted classifiers behind each choice of preprocessing."""
    input:
        classifiers=from_testbed("classifiers"),
        data=from_testbed("data"),
        code=code("preprocess_tests"),
    output:
        "results/{name}/results.parquet",
    log:
        "results/{name}/logs/preprocess_tests.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("preprocessing")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        preprocessing=TESTBED["preprocessing"],
        clip=TESTBED["probability_clip"],
    script:
        "../scripts/preprocess_tests.py"


rule compare_pipelines:
    """Measure spreads, effects and shares of variance, and rank models apart from systems."""
    input:
        results="results/{name}/results.parquet",
        code=code("compare_pipelines"),
    output:
        expand("results/{{name}}/{table}.parquet", table=PIPELINE_TABLES),
    log:
        "results/{name}/logs/compare_pipelines.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        confidence=setting("ranking", "confidence"),
        pipelines=section("pipelines"),
        claimed=claimed_pipelines,
    script:
        "../scripts/compare_pipelines.py"
