# Laid over ranking.yaml: the same two models on every test article of the sample, without the slow judge.
name: ranking_all
data:
  limit: {test: null}
systems: [baseline_longer, baseline_ranked]
metrics: [rouge, entities, copying, length, benchmarks/judges/tagged.py]
