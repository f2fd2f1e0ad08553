# The pages that present the tables.


rule write_report:
    """Write one self-contained page for a benchmark."""
    input:
        inputs_of("write_report"),
        trigger("write_report"),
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
    script:
        "../scripts/write_report.py"


rule write_index:
    """Link the reports of this run."""
    input:
        reports=expand("results/{name}/report.html", name=NAMES),
        trigger=index_trigger,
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
