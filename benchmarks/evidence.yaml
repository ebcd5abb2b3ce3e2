# FES against its backbone on a sample of CNN/DM. docs/evidence.md says how to run it.
name: evidence
data:
  train: data/cnndm/train.jsonl.gz
  validation: data/cnndm/validation.jsonl.gz
  test: data/cnndm/test.jsonl.gz
  limit: {validation: 300, test: 600}
systems: [lead3, baseline, fes, fes_oracle]
seeds: [2]
model: {max_source_tokens: 512}
training: {epochs: 3, batch_size: 8}
extractor: {epochs: 2, batch_size: 8}
lm: {epochs: 2, batch_size: 8}
decoding: {min_length: 56, max_length: 142, length_penalty: 2.0}
compute: {threads: 1, shard_size: 600}
