# Snakemake applies this profile by itself.
# After a killed run, redo the jobs that were under way instead of asking.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The workflow takes one that does not.
nolock: true
# The default scheduler starts a solver at each step, which costs more than these jobs gain.
scheduler: greedy
