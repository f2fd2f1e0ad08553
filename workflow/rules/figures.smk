# Figures, from Parquet alone.


rule render_figure:
    """Draw one figure in all its formats."""
    input:
        unpack(figure_inputs),
    output:
        expand("results/{{name}}/figures/{{figure}}.{format}", format=FORMATS),
    log:
        "results/{name}/logs/figure_{figure}.log",
    wildcard_constraints:
        figure=one_of(FIGURES),
    conda:
        ENVIRONMENT
    script:
        "../scripts/render_figure.py"
