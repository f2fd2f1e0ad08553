# Whether a ranking carries over to other tasks.


rule fit_datasets:
    """Fit the testbed's methods on scikit-learn's real data sets."""
    input:
        predictions=from_testbed("predictions"),
        data=from_testbed("data"),
        code=code("fit_datasets"),
    output:
        "results/{name}/results.parquet",
    log:
        "results/{name}/logs/fit_datasets.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("datasets")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        datasets=TESTBED["datasets"],
        classifiers=TESTBED["classifiers"],
        train_share=TESTBED["data"]["train_share"],
        clip=TESTBED["probability_clip"],
    script:
        "../scripts/fit_datasets.py"


rule measure_transfer:
    """Correlate the ranking on the sources with that on each target."""
    input:
        results="results/{name}/results.parquet",
        code=code("measure_transfer"),
    output:
        "results/{name}/transfer.parquet",
        "results/{name}/transfer_scores.parquet",
    log:
        "results/{name}/logs/measure_transfer.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        confidence=setting("ranking", "confidence"),
        transfer=transfer_settings,
    script:
        "../scripts/measure_transfer.py"
