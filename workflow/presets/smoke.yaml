# A few documents and steps, to try an installation or a cluster. Its scores mean nothing.
data:
  limit: {train: 8, validation: 4, test: 4}
model: {max_source_tokens: 256, max_target_tokens: 64}
qa: {pairs: 4}
training: &few_steps {steps: 4, batch_size: 2}
extractor: *few_steps
lm: *few_steps
unified:
  vocabulary: 500
  widths: {embedding: 16, extractor: 16, abstracter: 16}
  steps:
    {extractor: 4, abstracter: 4, coverage: 2, two_stage: 2, end_to_end: 2, pointer_generator: 4, pointer_generator_coverage: 2}
  batch_size: {extractor: 2, abstracter: 2, end_to_end: 2}
decoding: &short {beams: 2, min_length: 8, max_length: 40}
ranking: {candidates: {samples: 2}, decoding: *short, training: *few_steps}
compute: {threads: 2, cpu_memory_mb: 2000, gpu_memory_mb: 6000, shard_minutes: 30, training_minutes: 30}
