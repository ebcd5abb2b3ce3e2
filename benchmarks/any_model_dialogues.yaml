# Laid over any_model.yaml: the same systems on DialogSum.
name: any_model_dialogues
data: {test: data/dialogsum/test.jsonl.gz}
