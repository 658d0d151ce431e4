# Trains on from the result of `ckpara-shipped`, with more noise. docs/ckpara.md has the commands.
extends: ckpara-shipped
ckpara: {word_dropout: 0.95, stray_share: 0.95, common_share: 0.001, learning_rate: 0.012, max_examples: 700000}
