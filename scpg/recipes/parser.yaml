# Makes the built-in parser: scpg train parser --recipe parser --data FOLDER
format_version: 1
parser:
  epochs: 8
  train:
    - gum/const.train.ptb.gz
    - gum/dep.train.conllu.gz
    - ud-ewt/en_ewt-ud-train.conllu.gz
    - masc/masc1.mrg.gz
    - handparsed/english.mrg.gz
    - questions.mrg  # written by benchmarks/silver_questions.py
  skip:
    masc/masc1.mrg.gz: 873  # the first 36 documents are a test set
  validation:
    - gum/const.dev.ptb.gz
    - ud-ewt/en_ewt-ud-dev.conllu.gz
  credits:
    - >-
      GUM (Zeldes 2017, and the annotators named in its licence file): annotations CC BY 4.0; texts CC BY, CC BY-SA
      or CC BY-NC-SA by genre. Its constituency trees are parser output.
    - UD English-EWT (Silveira et al. 2014), annotations CC BY-SA 4.0.
    - >-
      MASC (Ide et al., American National Corpus), Penn Treebank annotation without the WSJ, Switchboard and newswire
      documents. The copy used states no licence.
    - The handparsed treebank (Stanford NLP Group), licence not stated.
    - >-
      Questions from QQP-Pos (Kumar et al. 2020), on Quora Question Pairs (Iyer, Dandekar and Csernai 2017); licence
      not stated, and to be treated as non-commercial. Their trees are model-labelled, by CoreNLP 4.5.10.
