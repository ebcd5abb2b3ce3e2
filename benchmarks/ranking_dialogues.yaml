# Laid over ranking.yaml: the same settings on DialogSum.
name: ranking_dialogues
data:
  train: data/dialogsum/train.jsonl.gz
  validation: data/dialogsum/validation.jsonl.gz
  test: data/dialogsum/test.jsonl.gz
  limit: {train: 2000, test: 500}
systems: [baseline_longer, baseline_ranked]
