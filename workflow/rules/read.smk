# From the files of a benchmark to its results table, or its table of votes.


def own_annotations(wildcards):
    """Beside a public source. Those of other benchmarks are among their `source_files`."""
    benchmark = CONFIG.benchmark(wildcards.name)
    paths = map(os.path.expanduser, benchmark.annotations if benchmark.public else [])
    return [path for path in paths if os.path.isfile(path)]


for kind in outputs.RAW_TABLES:

    rule:
        name:
            f"read_{kind}"
        input:
            source_files,
            own_annotations,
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
