# snakemake --profile profiles/slurm, with the `slurm` extra. See docs/install.md.
executor: slurm
jobs: 50
cores: 8 # the most for one job, or for one group of jobs
latency-wait: 60
retries: 1 # with twice the memory and time

# Add your site's names here, and a GPU for models that run on the node:
# default-resources: {slurm_account: NAME, slurm_partition: NAME}
# set-resources: {run_harness: {gpu: 1}}

# A figure or a seed takes seconds, which is less than a stay in the queue.
groups:
  render_figure: figures
  run_seed: seeds
group-components:
  figures: 16
  seeds: 5
