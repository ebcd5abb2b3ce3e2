# bart-large-cnn on a sample like CNN/DM's whole test set, to set beside its published ROUGE:
#   snakemake --cores 2 --configfile benchmarks/published.yaml
name: published
data: {test: data/cnndm_random/test.jsonl.gz}
systems: [bart_cnn]
custom_systems:
  bart_cnn: {checkpoint: facebook/bart-large-cnn}
metrics: [rouge]
decoding: {precision: fast}
compute: {threads: 1, shard_size: 150}
