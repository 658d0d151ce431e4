# The paper's Figures 3 and 4: the sizes of the syntax encoder and of the decoder.
extends: ckpara-paper
ckpara:
  sweep: {syntax_size: [150, 200, 300, 500, 750], hidden_size: [150, 200, 300, 500, 750]}
