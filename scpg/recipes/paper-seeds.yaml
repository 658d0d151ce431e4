# Five fine-tunings, for the paper's t-tests.
extends: paper
scpg: {seeds: 5}
