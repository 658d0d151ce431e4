# The shipped model's second round, which adds everyday sentences. docs/training.md has the command.
extends: shipped
scpg:
  base_model: dsmt-t5-scpg
  free_share: 0.05
  exemplar_share: 0.1
  mined_template_share: 0.3
  other_height_share: 0.1
  odd_word_share: 0.03
  mix:
    - &quora
      files: [qqp-pos/train.tsv.gz]
      benchmark: qqp-pos
      examples: 205000
      parser: corenlp
      pretokenized: true
      max_words: 17
    - {<<: *quora, examples: 5000, parser: builtin}
    - &everyday
      files: [everyday]
      credit: This project's own groups of everyday paraphrases, which are model-written; Apache-2.0.
      examples: 95000
      exemplars: alike
      max_growth: 6
      max_jaccard: 1
      shares: &as_users_ask
        {free_share: 0.03, exemplar_share: 0.65, mined_template_share: 0.3, other_height_share: 0.5, odd_word_share: 0.08}
    - {<<: *everyday, examples: 15000, exemplars: nearest, shares: null, parser: corenlp, lower_case: true}
    - &paranmt
      files: [paranmt-5m-sample/pairs.tsv.gz]
      benchmark: paranmt-small
      examples: 14000
      parser: corenlp
      pretokenized: true
    - {<<: *paranmt, kind: rebuilt, examples: 3000}
    - {files: [parabank2], examples: 9000, parser: corenlp, lower_case: true}
    - {files: [asset], examples: 2000, max_words: 22, max_jaccard: 0.9}
    - &plain
      files: [ud-ewt/en_ewt-ud-train.conllu.gz, gum/dep.train.conllu.gz, masc/masc1.mrg.gz, parabank2]
      kind: rewrites
      examples: 12000
      max_words: 28
      exemplars: alike
      shares: *as_users_ask
