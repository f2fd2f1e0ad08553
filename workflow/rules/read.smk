# From the files of a benchmark to its results table.


rule read_results:
    """Read a benchmark's files."""
    input:
        files=source_files,
        code=code("read_results"),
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
        seed=CONFIG.seed,
        options=read_options,
        credit=credit,
        local_paths=source_paths,
        local_files=fingerprint,
    script:
        "../scripts/read_results.py"


rule read_votes:
    """Read a benchmark's pairwise votes."""
    input:
        files=source_files,
        code=code("read_votes"),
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
        seed=CONFIG.seed,
        options=read_options,
        credit=credit,
        local_paths=source_paths,
        local_files=fingerprint,
    script:
        "../scripts/read_votes.py"
