# The ranking stage on a sample of XSum. docs/evidence.md says how to run it.
name: ranking
data:
  train: data/xsum/train.jsonl.gz
  validation: data/xsum/validation.jsonl.gz
  test: data/xsum/test.jsonl.gz
  limit: {validation: 20, test: 500}  # each training ends in one checkpoint, so validation has nothing to pick
systems: [baseline_longer, baseline_ranked, ranked_faithful, fes_ranked]
custom_systems:
  # As many further steps as ranking takes, but of likelihood alone.
  baseline_longer:
    base: baseline_ranked
    settings:
      ranking: {ranking_weight: 0, likelihood_weight: 1, supported_only: false, blend: 1, training: {dropout: null}}
  ranked_faithful: {base: baseline_ranked, settings: {decoding: {faithful: true}}}
metrics: [rouge, entities, copying, length, benchmarks/judges/tagged.py, benchmarks/judges/mnli.py]
scoring: {baseline: baseline_longer, precision: fast}
decoding: {precision: fast}
ranking:
  validation_documents: 20
  candidates: {share: 0.45, samples: 5}
  decoding: {beams: 2, precision: fast}
  training: {epochs: 1, batch_size: 4, precision: fast}
qa: {pairs: 4, generator: {beams: 1, precision: fast}, answerer: {precision: fast}}
model: {max_source_tokens: 256}
training: {epochs: 1, batch_size: 4, precision: fast}
extractor: {epochs: 1, batch_size: 4, precision: fast}
lm: {epochs: 1, batch_size: 4, precision: fast}
compute: {threads: 1, shard_size: 250}
