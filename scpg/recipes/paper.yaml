# The DSMT-T5 paper: t5-base, both pre-training stages, then SCPG/S. It needs a GPU.
# Batches are for one process; with several, divide `accumulation` by their number.
format_version: 1
data:
  stage1_share: 0.15
  stage2_share: 0.8
  held_out_limit: 5000
stage1: &stage
  base_model: google-t5/t5-base
  learning_rate: 5.0e-5
  betas: [0.9, 0.99]
  schedule: constant_with_warmup
  warmup: 62
  batch_size: 32
  accumulation: 16
  epochs: 1
  train_embeddings: true
  max_tokens: 300
  constrained: false
  validations: 10
  validation_rows: 500
  scored_rows: 5000
stage2:
  <<: *stage
  base_model: stage1
scpg:
  base_model: stage2
  format: scpg_s
  learning_rate: 6.0e-5
  betas: [0.9, 0.99]
  schedule: cosine
  cosine_span: 1.2
  warmup: 0
  batch_size: 16
  accumulation: 8
  epochs: 8
  train_embeddings: true
  max_tokens: 256
  validations: 8
  validation_rows: 500
  beams: 5
  min_tokens: 5
  no_repeat_ngram: 3
  scored_rows: 5000
