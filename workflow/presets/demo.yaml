# Every stage with real pretrained models, in minutes on a laptop.
model: {max_source_tokens: 256}
qa: {pairs: 4, generator: {beams: 1, precision: fast}, answerer: {precision: fast}}
training: {epochs: 1, batch_size: 4, learning_rate: 5.0e-5, precision: fast}
extractor: {epochs: 1, batch_size: 4, precision: fast}
lm: {epochs: 1, batch_size: 4, learning_rate: 1.0e-4, precision: fast}
# Its shards are so small that starting a job, which takes one core, is half of the job.
compute: {shard_threads: 1, gpu_memory_mb: 8000}
