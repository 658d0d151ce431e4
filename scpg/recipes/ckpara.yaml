# CKPara with the copy mechanism, from scratch, on your own sentences or pairs.
format_version: 1
models: [ckpara]
ckpara:
  copying: true
  text_encoder: bag
  word_dropout: 0.8
  stray_share: 0.8
  common_share: 0.01
  batch_words: 2048
  beams: 4
