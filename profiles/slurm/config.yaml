# snakemake --profile profiles/slurm, with the `slurm` extra. See docs/install.md.
executor: slurm
jobs: 50
cores: 8 # the most for one job
latency-wait: 60
retries: 1 # with twice the memory and time

# Add your site's names here, and a GPU for models that run on the node:
# default-resources: {slurm_account: NAME, slurm_partition: NAME}
# set-resources: {run_harness: {gpu: 1}}

# Do not add `groups`. Each time a checkpoint ends, Snakemake forms them again, submits running
# jobs a second time, and fails at the end of the run.
