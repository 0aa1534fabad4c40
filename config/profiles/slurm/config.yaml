# collegia run --profile slurm, or snakemake --profile config/profiles/slurm
# Copy this directory to add your account and partition; docs/running.md says how.

executor: slurm
jobs: 50
# The most that one job, or one group of jobs, asks for.
cores: 8
# Each attempt asks for more memory and time than the last.
retries: 2
latency-wait: 60

# Steps of a group that follow one another are submitted as one job. Reading and the topic model,
# which want many cores for long, go alone.
groups:
  - merge_papers=corpus
  - identify_authors=corpus
  - tokenise=corpus
  - find_phrases=corpus
  - build_graph=period
  - find_communities=period
  - resample_communities=period
  - name_communities=period
  - index_papers=affinity
  - link_profiles=affinity
  - link_documents=affinity
  - group_researchers=affinity
  - cross_groups=affinity
  - describe_topics=history
  - find_community_topics=history
  - trace_topics=history
  - permute_periods=history
  - match_periods=history
  - trace_lineages=history
  - assign_roles=history
  - lay_out_networks=report
  - build_explorer=report
  - draw_figures=report
  - export_graphs=report
  - export_tables=report
group-components:
  - period=4
  - history=8
  - report=2
