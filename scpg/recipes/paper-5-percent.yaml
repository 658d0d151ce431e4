# Few-shot: 5% of the pairs. For plain T5, add --set base_model=google-t5/t5-base.
extends: paper-target-based
scpg: {data_share: 0.05}
