# A first result on a laptop: minutes for the sample, and a bounded time for any corpus.
format_version: 1
data:
  both_directions: true
scpg:
  epochs: 2
  max_examples: 8000
  batch_size: 8
  learning_rate: 6.0e-4
  dropout: 0.0
  beams: 4
  scored_rows: 500
