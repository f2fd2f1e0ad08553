# Verdicts, and the pages that present them.


rule judge_claims:
    """Give each claim a verdict."""
    input:
        results="results/{name}/results.parquet",
        code=code("judge_claims"),
    output:
        "results/{name}/claims.parquet",
    log:
        "results/{name}/logs/judge_claims.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        scoring=section("scoring"),
        ranking=section("ranking"),
        tolerances=section("tolerances"),
        by_task=setting("pipelines", "by_task"),
        claims=claims,
    script:
        "../scripts/judge_claims.py"


rule write_report:
    """Write one self-contained page for a benchmark."""
    input:
        source=source_file,
        tables=lambda wildcards: table_files(wildcards.name),
        figures=lambda wildcards: figure_files(wildcards.name, ["svg"]),
        code=report_code(),
    output:
        report(
            "results/{name}/report.html",
            caption="../report/report.rst",
            category="{name}",
            labels={"output": "report"},
        ),
    log:
        "results/{name}/logs/write_report.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        command=rerun_command(),
    script:
        "../scripts/write_report.py"


rule write_index:
    """Link the reports of this run."""
    input:
        reports=expand("results/{name}/report.html", name=NAMES),
        tables=[table_files(name) for name in NAMES],
        code=code("write_index") + report_code(),
    output:
        "results/index.html",
    log:
        "results/logs/write_index.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    script:
        "../scripts/write_index.py"
