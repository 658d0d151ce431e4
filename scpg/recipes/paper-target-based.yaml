# The paper's target-based setting: the template is the reference's.
extends: paper
scpg: {format: target_based}
