# Stage 2 straight from T5.
extends: paper
stage2: {base_model: google-t5/t5-base}
