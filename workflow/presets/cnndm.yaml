# FES on CNN/DM, as Chen et al. (2022) trained it.
data:
  train: hf://datasets/abisee/cnn_dailymail/3.0.0/train-*.parquet
  validation: hf://datasets/abisee/cnn_dailymail/3.0.0/validation-*.parquet
  test: hf://datasets/abisee/cnn_dailymail/3.0.0/test-*.parquet
  keep_splits_whole: true
model: {backbone: facebook/bart-large, max_source_tokens: 1024}
qa:
  echo_questions: false
  min_fluency: 0
  min_answerability: 0
  generator: {model: ThomasNLG/t5-qg_squad1-en, prompt: "sv1 </s> {answer} </s> {context}"}
  answerer: {model: ThomasNLG/t5-qa_squad2neg-en, prompt: "{question} </s> {context}"}
training: {warmup_steps: 500}
extractor: {epochs: 2}
decoding: {beams: 6, min_length: 56, max_length: 142, length_penalty: 2.0, no_repeat_ngram: 3}
systems: [lead3, baseline, fes, fes_paper]
metrics: [rouge, bertscore, factcc, questeval, nli, entities, copying]
scoring:
  bertscore: {leading_space: true}
  questeval: {weighter: ThomasNLG/t5-weighter_cnndm-en}
compute: {training_gpus: 4}
