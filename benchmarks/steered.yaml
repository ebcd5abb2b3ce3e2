# bart-large-cnn, not retrained, with and without QA pairs. docs/evidence.md says how to run it.
name: steered
data:
  train: data/cnndm/train.jsonl.gz
  validation: data/cnndm_random/validation.jsonl.gz
  test: data/cnndm_random/test.jsonl.gz
  limit: {train: 400, validation: 48, test: 300}
  keep_splits_whole: true
systems: [bart_cnn, with_extractor, with_oracle]
custom_systems:
  bart_cnn: {checkpoint: facebook/bart-large-cnn}
  with_extractor: {base: bart_cnn, pairs: extractor}
  with_oracle: {base: bart_cnn, pairs: oracle}
qa: {generator: {precision: fast}, answerer: {precision: fast}}
extractor: {epochs: 1, batch_size: 4, precision: fast}
decoding: {precision: fast}
scoring: {precision: fast}
compute: {threads: 1, shard_size: 300}
