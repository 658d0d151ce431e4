# The same start, trained for up to an hour or two on a CPU.
extends: quick
stage1: &longer
  optimizer: muon
  learning_rate: 3.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0
  batch_size: 48
  max_examples: 15000
  checkpoint_steps: 50
  validations: 3
  validation_rows: 50
  scored_rows: 200
stage2: *longer
scpg:
  learning_rate: 2.0e-3
  epochs: 3
  max_examples: 300000
  batch_size: 128
  validations: 5
  scored_rows: 1000
ckpara:
  learning_rate: 0.01
  epochs: 3
  max_examples: 300000
  batch_words: 2048
  scored_rows: 1000
