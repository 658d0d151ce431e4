# The same small model, trained for hours on a CPU.
format_version: 1
data:
  both_directions: true
scpg:
  epochs: 3
  max_examples: 150000
  batch_size: 16
  learning_rate: 6.0e-4
  dropout: 0.0
