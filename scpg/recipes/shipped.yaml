# Makes the model that ships with the package. docs/training.md has the commands.
format_version: 1
data:
  datasets: [pretraining-tasks]
  drop_rude: true
  credits:
    - ParaNMT-50M (Wieting and Gimpel 2018), in a sample by Sarah Widder; licence not stated.
stage1: &stage
  base_model: google-t5/t5-small
  optimizer: muon
  learning_rate: 4.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0
  dropout: 0
  batch_size: 48
  sampled_rows: 1024
  int8: true
  checkpoint_steps: 50
  scored_rows: 200
stage2:
  <<: *stage
  base_model: stage1
  learning_rate: 3.0e-3
  batch_size: 64
scpg:
  <<: *stage
  base_model: stage2
  format: compact
  save_as: difference
  free_share: 0
  epochs: 1
  learning_rate: 3.0e-3
  warmup: 0.02
  batch_size: 256
  sampled_rows: 2048
  beams: 4
  mix:
    - &quora
      files: [qqp-pos/train.tsv.gz]
      credit: >-
        QQP-Pos (Kumar et al. 2020), on Quora Question Pairs (Iyer, Dandekar and Csernai 2017); licence not stated, and
        to be treated as non-commercial.
      benchmark: qqp-pos
      examples: 170000
      parser: corenlp
      pretokenized: true
      max_words: 17
    - {<<: *quora, examples: 8000, parser: builtin}
    - &paranmt
      files: [paranmt-5m-sample/pairs.tsv.gz]
      benchmark: paranmt-small
      examples: 24000
      parser: corenlp
      pretokenized: true
    - {<<: *paranmt, kind: rewrites, examples: 12000}
    - {<<: *paranmt, kind: rebuilt, examples: 5000}
    - &parabank
      files: [parabank2]
      credit: ParaBank 2 (Hu et al. 2019), as sampled by Bandel et al. 2022; licence not stated.
      examples: 10000
    - {<<: *parabank, parser: corenlp, lower_case: true}
    - files: [asset]
      credit: ASSET (Alva-Manchego et al. 2020), CC BY-NC 4.0.
      examples: 3000
      max_words: 22
      max_jaccard: 0.9
    - files: [paws-wiki]
      credit: PAWS-Wiki (Zhang, Baldridge and He 2019); licence not stated in the copy used.
      examples: 3000
      max_words: 22
      max_jaccard: 1
    - &plain
      files: [ud-ewt/en_ewt-ud-train.conllu.gz, gum/dep.train.conllu.gz, masc/masc1.mrg.gz, parabank2]
      credit: >-
        The sentences of UD English-EWT (Silveira et al. 2014; CC BY-SA 4.0), GUM (Zeldes 2017; CC BY, CC BY-SA or
        CC BY-NC-SA by genre) and MASC (Ide et al.; licence not stated in the copy used).
      kind: rewrites
      examples: 26000
    - {<<: *plain, kind: rebuilt, examples: 9000}
