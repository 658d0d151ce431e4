"""DSMT-T5. Importing this package registers it with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM

from dsmt_t5.configuration_dsmt_t5 import DsmtT5Config
from dsmt_t5.modeling_dsmt_t5 import DsmtT5ForConditionalGeneration

__all__ = ["DsmtT5Config", "DsmtT5ForConditionalGeneration"]

AutoConfig.register(DsmtT5Config.model_type, DsmtT5Config)
AutoModel.register(DsmtT5Config, DsmtT5ForConditionalGeneration)
AutoModelForSeq2SeqLM.register(DsmtT5Config, DsmtT5ForConditionalGeneration)

# These make `save_pretrained` copy the two code files beside the weights.
DsmtT5Config.register_for_auto_class()
DsmtT5ForConditionalGeneration.register_for_auto_class("AutoModel")
