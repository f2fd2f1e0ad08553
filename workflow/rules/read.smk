# From the files of a benchmark to its results table, or its table of votes.


for kind in outputs.RAW_TABLES:

    rule:
        name:
            f"read_{kind}"
        input:
            source_files,
            trigger(f"read_{kind}"),
        output:
            f"results/{{name}}/{kind}.parquet",
        log:
            f"results/{{name}}/logs/read_{kind}.log",
        wildcard_constraints:
            name=one_of(CONFIG.names(kind)),
        conda:
            ENVIRONMENT
        resources:
            **needs(4000, minutes=20),
        script:
            "../scripts/write_tables.py"
