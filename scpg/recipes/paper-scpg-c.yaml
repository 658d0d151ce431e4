# The paper's SCPG/C: the template is the exemplar's.
extends: paper
scpg: {format: scpg_c}
