# bart-large-cnn on a random sample of CNN/DM's test set, to compare with its paper. docs/evidence.md says how to run it.
name: published
data:
  test: data/cnndm_random/test.jsonl.gz
systems: [bart_cnn]
custom_systems:
  bart_cnn: {checkpoint: facebook/bart-large-cnn}
metrics: [rouge]
decoding: {precision: fast}
compute: {threads: 1, shard_size: 300}
