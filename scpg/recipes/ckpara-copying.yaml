# The paper's data and losses, with the copy mechanism in place of the auto-encoder.
extends: ckpara-own-encoder
ckpara:
  copying: true
  text_encoder: bag
  word_dropout: 0.8
  stray_share: 0.8
  common_share: 0.01
  beams: 4
