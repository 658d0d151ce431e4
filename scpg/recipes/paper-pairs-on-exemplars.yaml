# Trained on pairs with the reference's template, and tested with an exemplar's.
extends: paper-target-based
scpg: {tested_on: exemplar}
