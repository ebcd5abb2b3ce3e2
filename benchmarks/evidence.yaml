# FES against its backbone on a sample of CNN/DM. docs/evidence.md says how to run it.
name: evidence
data:
  train: data/cnndm/train.jsonl.gz
  validation: data/cnndm/validation.jsonl.gz
  test: data/cnndm/test.jsonl.gz
  limit: {train: 500, validation: 100, test: 200}
systems: [lead3, baseline, fes, fes_oracle]
seeds: [2]
model: {max_source_tokens: 512}
qa: {generator: {precision: fast}, answerer: {precision: fast}}
training: {epochs: 1, batch_size: 4, precision: fast}
extractor: {epochs: 1, batch_size: 4, precision: fast}
lm: {epochs: 1, batch_size: 4, precision: fast}
decoding: {min_length: 56, max_length: 142, length_penalty: 2.0, precision: fast}
scoring: {precision: fast}
compute: {threads: 1, shard_size: 500}
