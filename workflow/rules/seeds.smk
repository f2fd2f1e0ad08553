# The testbed again on redrawn data, to rank methods and not only fitted models.


rule run_seed:
    """Redraw the data, retrain every classifier and score its test predictions."""
    input:
        leak=from_testbed("leak"),
        code=code("run_seed"),
    output:
        "results/{name}/seeds/{replicate}.parquet",
    log:
        "results/{name}/logs/seed_{replicate}.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("seeds")),
        replicate=r"\d+",
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        data=TESTBED["data"],
        classifiers=TESTBED["classifiers"],
        clip=TESTBED["probability_clip"],
    script:
        "../scripts/run_seed.py"


rule collect_seeds:
    """Join the runs, and find where the tuned pair crosses in each."""
    input:
        seeds=expand(
            "results/{{name}}/seeds/{replicate}.parquet", replicate=range(TESTBED["seeds"])
        ),
        code=code("collect_seeds"),
        origin=other_origin,
    output:
        "results/{name}/results.parquet",
        "results/{name}/seed_crossings.parquet",
    log:
        "results/{name}/logs/collect_seeds.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("seeds")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        pair=TESTBED["leak"]["pair"],
    script:
        "../scripts/collect_seeds.py"
