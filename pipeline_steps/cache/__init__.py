"""What is current, what can be reused, and the little that Snakemake must be told about it."""
