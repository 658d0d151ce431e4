# Makes the CKPara that ships with the package. docs/ckpara.md has the command.
extends: ckpara-copying
ckpara:
  corpora:
    - files: [qqp-pos/train.tsv.gz]
      credit: >-
        QQP-Pos (Kumar et al. 2020), on Quora Question Pairs (Iyer, Dandekar and Csernai 2017); licence not stated, and
        to be treated as non-commercial.
      pretokenized: true
      test_share: 0.1
    - files: [everyday, everyday]
      credit: This project's own everyday sentences, which are model-written; Apache-2.0.
  vocabulary_size: 13000
  vector_size: 192
  text_size: 192
  syntax_size: 192
  hidden_size: 192
  max_examples: 520000
  batch_words: 2048
  sampled_rows: 256
  save_as: int8
