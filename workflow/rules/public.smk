# Public results, and the numbers that the papers report.


# A rule for each source, since each has files of its own.
for source in sorted(set(PUBLIC.values())):

    rule:
        name:
            f"fetch_{source}"
        output:
            downloads(source),
        log:
            f"results/downloads/logs/fetch_{source}.log",
        localrule: True  # a cluster's nodes often reach no network
        conda:
            ENVIRONMENT
        params:
            source=pinned_sources()[source].model_dump(),
            folder=CONFIG.data_folder,
        script:
            "../scripts/fetch_source.py"


rule convert_source:
    """Turn upstream files of a peculiar shape into a long table."""
    input:
        files=lambda wildcards: downloads(wildcards.source),
        code=code("convert_source"),
    output:
        "results/downloads/{source}/converted.parquet",
    log:
        "results/downloads/logs/convert_{source}.log",
    wildcard_constraints:
        source=one_of(CONVERTED),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
    script:
        "../scripts/convert_source.py"


rule load_reported:
    """Store the papers' tables, with the intervals that their numbers imply."""
    input:
        tables=[ROOT / f"config/reported/{table}.csv" for table in outputs.REPORTED],
        code=code("load_reported"),
    output:
        expand("results/{{name}}/reported_{table}.parquet", table=outputs.REPORTED),
    log:
        "results/{name}/logs/load_reported.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("reported")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
    script:
        "../scripts/load_reported.py"
