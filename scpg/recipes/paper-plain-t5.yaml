# Fine-tuning straight from T5.
extends: paper
scpg: {base_model: google-t5/t5-base}
