# Figures from the two papers, under the preset that has each one's corpus and settings.
cnndm:
  title: Chen, Li, Gao and Zhang (NeurIPS 2022), on CNN/Daily Mail with BART-large
  tables:
    - columns: &scores [ROUGE-1, ROUGE-2, ROUGE-L, BERTScore, FactCC, QuestEval]
      rows:
        baseline: [44.66, 21.53, 41.35, 88.36, 51.11, 31.93]
        fes_paper: [46.91, 22.84, 43.47, 89.54, 55.23, 35.50]
        fes_oracle: [50.50, 26.41, 46.97, 90.01, 59.25, 39.11]
        fes_no_multitask: [44.95, 21.86, 41.61, 88.93, 54.18, 34.90]
        fes_no_qa_attention: [46.53, 22.49, 43.12, 89.27, 54.85, 35.22]
        fes_no_margin: [46.23, 22.26, 42.82, 89.22, 54.60, 34.93]
        fes_random_pairs: [45.50, 22.25, 42.12, 89.03, 54.47, 34.78]
        FASum: [42.75, 20.07, 39.83, 88.35, 49.86, 30.30]
        CLIFF: [44.16, 21.13, 41.06, 88.62, 51.58, 33.28]
        GSum: [45.94, 22.32, 42.48, 88.64, 53.51, 33.98]
        SimCLS: [46.67, 22.15, 43.54, 88.78, 53.21, 33.83]
    - columns: [QA exact match, QA F1]
      rows:
        fes_paper: [77.77, 85.29]
        fes_qa_only: [76.34, 83.59]
    - columns: ["% of margins below 0", Mean margin]
      rows:
        baseline: [15.83, 0.22]
        fes_paper: [13.50, 0.33]
xsum:
  title: Chen, Li, Gao and Zhang (NeurIPS 2022), on XSum with PEGASUS
  tables:
    - columns: *scores
      rows:
        baseline: [47.21, 24.56, 39.25, 91.25, 20.69, 22.63]
        fes_paper: [47.77, 24.95, 39.66, 92.05, 22.34, 25.83]
        FASum: [42.18, 19.53, 34.15, 90.46, 17.27, 19.01]
        CLIFF: [44.47, 21.39, 36.41, 91.48, 20.05, 22.91]
        GSum: [45.40, 21.89, 36.67, 90.45, 20.61, 22.48]
        SimCLS: [47.61, 24.57, 39.44, 91.28, 20.80, 22.97]
unified:
  title: Hsu, Lin, Lee, Min, Tang and Sun (ACL 2018), on CNN/Daily Mail
  tables:
    - columns: &rouge [ROUGE-1, ROUGE-2, ROUGE-L]
      rows:
        lead3: [40.34, 17.70, 36.57]
        pointer_generator: [39.53, 17.28, 36.38]
        unified: [40.68, 17.97, 37.13]
    - columns: *rouge
      digits: 1
      rows:
        abstracter_oracle: [45.4, 21.8, 42.1]
    - columns: [ROUGE-1 recall, ROUGE-2 recall, ROUGE-L recall]
      digits: 1
      rows:
        extractor: [73.5, 35.6, 68.6]
    - columns: ["Inconsistency rate, about"]
      digits: 0
      rows:
        unified_no_inconsistency: [20]
        unified: [4]
