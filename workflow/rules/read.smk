# From the files of a benchmark to its results table.


rule read_results:
    """Read a benchmark's files."""
    input:
        source_files,
        trigger("read_results"),
    output:
        "results/{name}/results.parquet",
    log:
        "results/{name}/logs/read_results.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("results")),
    conda:
        ENVIRONMENT
    resources:
        **needs(4000, minutes=20),
    params:
        job="read_results",
    script:
        "../scripts/write_tables.py"


rule read_votes:
    """Read a benchmark's pairwise votes."""
    input:
        source_files,
        trigger("read_votes"),
    output:
        "results/{name}/votes.parquet",
    log:
        "results/{name}/logs/read_votes.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("votes")),
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        job="read_votes",
    script:
        "../scripts/write_tables.py"
