# Other settings of the evidence run, on validation only:
#   snakemake --cores 2 --configfile benchmarks/evidence.yaml benchmarks/evidence_variants.yaml
evaluate: [validation]
systems: [lead3, baseline, fes, fes_oracle, heavy_qa, heavy_qa_oracle, slow_layers, slow_layers_oracle]
custom_systems:
  heavy_qa: {base: fes, settings: {fes: {answer_weight: 10, alignment_weight: 10}}}
  heavy_qa_oracle: {base: heavy_qa, pairs: oracle}
  slow_layers: {base: fes, settings: {training: {new_layers_learning_rate: 0.00006}}}
  slow_layers_oracle: {base: slow_layers, pairs: oracle}
