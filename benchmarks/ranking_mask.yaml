# Laid over ranking.yaml: ranking and the mask of the references' unsupported names and numbers, apart and together.
name: ranking_mask
data:
  test: data/xsum/validation.jsonl.gz  # a design is chosen by these scores, so they are not of the test set
  limit: {test: 820}
systems: [baseline_longer, baseline_masked, ranked_unmasked, baseline_ranked]
custom_systems:
  baseline_masked: {base: baseline_longer, settings: {ranking: {supported_only: true}}}
  ranked_unmasked: {base: baseline_ranked, settings: {ranking: {supported_only: false}}}
metrics: [rouge, entities, copying, length, benchmarks/judges/tagged.py]
