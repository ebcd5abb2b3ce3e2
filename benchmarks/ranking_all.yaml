# Laid over ranking.yaml: every test article of the sample and a second seed, without the slow judge.
name: ranking_all
data:
  limit: {test: null}
systems: [baseline_longer, baseline_ranked]
seeds: [2]
metrics: [rouge, entities, copying, length, benchmarks/judges/tagged.py]
