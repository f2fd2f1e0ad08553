# Figures, from Parquet alone.


checkpoint choose_figures:
    """List the figures that have something to show. The others are drawn only if asked for."""
    input:
        inputs_of("choose_figures"),
        trigger("choose_figures"),
    output:
        "results/{name}/figures.parquet",
    log:
        "results/{name}/logs/choose_figures.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    script:
        "../scripts/write_tables.py"


rule render_figure:
    """Draw one figure in all its formats."""
    input:
        inputs_of("figure_{figure}"),
        trigger("figure_{figure}"),
    output:
        report(
            "results/{name}/figures/{figure}.png",
            caption="../report/figure.rst",
            category="{name}",
            labels={"output": "{figure}"},
        ),
        "results/{name}/figures/{figure}.pdf",
        "results/{name}/figures/{figure}.svg",
    log:
        "results/{name}/logs/figure_{figure}.log",
    wildcard_constraints:
        figure=one_of(FIGURES),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        caption=lambda wildcards: FIGURES[wildcards.figure].caption,
    script:
        "../scripts/render_figure.py"
