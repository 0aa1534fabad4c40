"""One function per rule in `steps`, and the only code that knows Snakemake."""
