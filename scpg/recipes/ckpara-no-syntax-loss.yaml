# The paper's -SynLoss.
extends: ckpara-paper
ckpara: {syntax_weight: 0}
