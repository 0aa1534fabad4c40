# collegia run --profile laptop, or snakemake --profile config/profiles/laptop

cores: all
# Jobs wait for one another rather than ask for more than this together.
resources:
  mem_mb: 6000
