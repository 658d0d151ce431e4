# The paper's data and losses, with the copy mechanism in place of the auto-encoder.
extends: ckpara-own-encoder
ckpara:
  copying: true
  text_encoder: bag
  stray_share: 0.7
  beams: 4
