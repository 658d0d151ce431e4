# CKPara with the copy mechanism, from scratch, on your own sentences or pairs.
format_version: 1
models: [ckpara]
ckpara: {copying: true, text_encoder: bag, stray_share: 0.7, beams: 4, batch_words: 2048}
