# Snakemake applies this to every run of the workflow. Profiles to choose are in config/profiles.

# After a kill, the same command carries on.
rerun-incomplete: true
# Starting a solver for each choice of jobs would take longer than many of the jobs.
scheduler: greedy
