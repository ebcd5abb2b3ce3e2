# Three kinds of public model, plain and faithful. docs/summarize.md says how to run it.
name: any_model
data:
  test: data/cnndm_random/test.jsonl.gz
  limit: {test: 100}
systems: [bart, bart_faithful, flan, flan_faithful, chat, chat_faithful]
custom_systems:
  bart: {checkpoint: facebook/bart-large-cnn}
  flan: {checkpoint: google/flan-t5-base}
  chat: {checkpoint: HuggingFaceTB/SmolLM2-360M-Instruct, settings: {decoding: {max_length: 128}}}
  bart_faithful: {base: bart, settings: {decoding: {faithful: true}}}
  flan_faithful: {base: flan, settings: {decoding: {faithful: true}}}
  chat_faithful: {base: chat, settings: {decoding: {faithful: true}}}
metrics: [rouge, entities, copying, length]
scoring: {baseline: bart}
decoding: {precision: fast}
compute: {threads: 1}
