# Figures, from Parquet alone.


rule render_figure:
    """Draw one figure in all its formats."""
    input:
        unpack(figure_inputs),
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
    script:
        "../scripts/render_figure.py"
