# A first result on a laptop: minutes for the sample, and a bounded time for any corpus.
format_version: 1
data:
  both_directions: true
scpg:
  epochs: 3
  max_examples: 16000
  batch_size: 16
  learning_rate: 8.0e-4
  dropout: 0.0
  tree_share: 0.1
  beams: 4
  scored_rows: 500
