# The paper's Figure 2: the weight of the syntax loss.
extends: ckpara-paper
ckpara:
  sweep: {syntax_weight: [0, 0.2, 0.4, 0.6, 0.8, 1, 1.5]}
