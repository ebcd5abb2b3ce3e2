# FES on XSum, as Chen et al. (2022) trained it. Lengths and penalty are the checkpoint's own.
data:
  train: hf://datasets/EdinburghNLP/xsum/data/train-*.parquet
  validation: hf://datasets/EdinburghNLP/xsum/data/validation-*.parquet
  test: hf://datasets/EdinburghNLP/xsum/data/test-*.parquet
  keep_splits_whole: true
model: {backbone: google/pegasus-xsum, max_source_tokens: 512, max_target_tokens: 64}
qa:
  echo_questions: false
  min_fluency: 0
  min_answerability: 0
  generator: {model: ThomasNLG/t5-qg_squad1-en, prompt: "sv1 </s> {answer} </s> {context}"}
  answerer: {model: ThomasNLG/t5-qa_squad2neg-en, prompt: "{question} </s> {context}"}
training: {warmup_steps: 125}
extractor: {encoder: facebook/bart-large, epochs: 2}
decoding: {beams: 8}
systems: [lead3, baseline, fes, fes_paper]
metrics: [rouge, bertscore, factcc, questeval, nli, entities, copying]
scoring:
  bertscore: {leading_space: true}
  questeval: {weighter: ThomasNLG/t5-weighter_cnndm-en}
compute: {training_gpus: 4}
