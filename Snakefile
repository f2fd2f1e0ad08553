# evalclaims: which claims do a leaderboard's numbers support?
# The defaults are in config/config.yaml; --configfile lays your own settings over them.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/files.smk"
include: "workflow/rules/reruns.smk"
include: "workflow/rules/testbed.smk"
include: "workflow/rules/seeds.smk"
include: "workflow/rules/read.smk"
include: "workflow/rules/public.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/llm.smk"
include: "workflow/rules/harness.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/analyses.smk"
include: "workflow/rules/calibration.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        "results/index.html",
        *map(drawn_figures, NAMES),
