# CKPara as in its paper, with the sizes and λ of its ablations. `--data` is the folder of the corpora.
format_version: 1
models: [ckpara]
ckpara:
  corpora:
    - files: [qqp-pos/train.tsv.gz]
      credit: >-
        QQP-Pos (Kumar et al. 2020), on Quora Question Pairs (Iyer, Dandekar and Csernai 2017); licence not stated, and
        to be treated as non-commercial.
      pretokenized: true
      test_share: 0.1
  treebank: ud-ewt/en_ewt-ud-train.conllu.gz
  treebank_test: ud-ewt/en_ewt-ud-test.conllu.gz
  encoder_corpus: [wikitext-2/valid.txt.gz, wikitext-2/test.txt.gz]
  credits:
    - "The knowledge: UD English-EWT (Silveira et al. 2014), CC BY-SA 4.0."
    - "The text encoder: WikiText-2 (Merity et al. 2016); licence not stated in the copy used."
  vocabulary_size: 16000
