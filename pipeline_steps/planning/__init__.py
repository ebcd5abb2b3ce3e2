"""What the rules are written with, and what a run does before and after Snakemake executes them."""
