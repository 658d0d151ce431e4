# A first result on a laptop: the shipped models, tuned for a minute on the sample and for a bounded time on any corpus.
format_version: 1
models: [scpg, ckpara]
data:
  both_directions: true
stage1: &short
  dropout: 0
  max_examples: 2000
  sampled_rows: 1024
  int8: true
  scored_rows: 50
stage2: *short
scpg:
  base_model: dsmt-t5-scpg
  format: compact
  exemplar_share: 0.5
  optimizer: muon
  learning_rate: 1.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0
  dropout: 0
  epochs: 2
  max_examples: 16000
  batch_size: 64
  sampled_rows: 2048
  int8: true
  checkpoint_steps: 50
  beams: 4
  scored_rows: 500
ckpara:
  base_model: ckpara
  word_dropout: 0.8
  stray_share: 0.8
  common_share: 0.01
  learning_rate: 3.0e-3
  epochs: 2
  max_examples: 16000
  batch_words: 1024
  sampled_rows: 256
  beams: 4
  scored_rows: 500
