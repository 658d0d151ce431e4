# The paper's -TreeLvl: every arc weighs the same in the syntax loss.
extends: ckpara-paper
ckpara: {depth_weights: false}
