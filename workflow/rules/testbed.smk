# The paper's synthetic testbed, from the leak to the results table.


rule tune_leak:
    """Bisect the leak until the linear model and the tree cross at the target mix."""
    input:
        code=code("tune_leak"),
    output:
        "results/{name}/leak.parquet",
        "results/{name}/leak_trace.parquet",
    log:
        "results/{name}/logs/tune_leak.log",
    wildcard_constraints:
        name=one_of(ON_TESTBED + CONFIG.names("seeds")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        data=TESTBED["data"],
        leak=TESTBED["leak"],
        classifiers={name: TESTBED["classifiers"][name] for name in TESTBED["leak"]["pair"]},
    script:
        "../scripts/tune_leak.py"


rule generate_data:
    """Draw the training items and the shifted test items."""
    input:
        leak="results/{name}/leak.parquet",
        code=code("generate_data"),
    output:
        "results/{name}/data.parquet",
    log:
        "results/{name}/logs/generate_data.log",
    wildcard_constraints:
        name=one_of(ON_TESTBED),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        data=TESTBED["data"],
    script:
        "../scripts/generate_data.py"


rule train_classifiers:
    """Fit every classifier of the config."""
    input:
        data="results/{name}/data.parquet",
        code=code("train_classifiers"),
    output:
        "results/{name}/classifiers.parquet",
    log:
        "results/{name}/logs/train_classifiers.log",
    wildcard_constraints:
        name=one_of(ON_TESTBED),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        classifiers=TESTBED["classifiers"],
    script:
        "../scripts/train_classifiers.py"


rule cache_predictions:
    """Predict each item once, for all sweeps to reuse."""
    input:
        classifiers="results/{name}/classifiers.parquet",
        data="results/{name}/data.parquet",
        code=code("cache_predictions"),
    output:
        "results/{name}/predictions.parquet",
    log:
        "results/{name}/logs/cache_predictions.log",
    wildcard_constraints:
        name=one_of(ON_TESTBED),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
    script:
        "../scripts/cache_predictions.py"


rule build_results:
    """Score the predictions into the results table."""
    input:
        predictions="results/{name}/predictions.parquet",
        data="results/{name}/data.parquet",
        code=code("build_results"),
        origin=other_origin,
    output:
        "results/{name}/results.parquet",
    log:
        "results/{name}/logs/build_results.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("testbed")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        clip=TESTBED["probability_clip"],
    script:
        "../scripts/build_results.py"


rule fit_datasets:
    """Fit the testbed's methods on scikit-learn's real data sets."""
    input:
        predictions=from_testbed("predictions"),
        data=from_testbed("data"),
        code=code("fit_datasets"),
        origin=other_origin,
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


rule preprocess_tests:
    """Score the testbed's fitted classifiers behind each choice of preprocessing."""
    input:
        classifiers=from_testbed("classifiers"),
        data=from_testbed("data"),
        code=code("preprocess_tests"),
        origin=other_origin,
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
