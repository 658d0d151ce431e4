"""CKPara. Importing this package registers it with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoTokenizer

from ckpara_model.configuration_ckpara import CKParaConfig, KnowledgeConfig
from ckpara_model.modeling_ckpara import CKParaModel
from ckpara_model.modeling_knowledge import ComposableKnowledge
from ckpara_model.tokenization_ckpara import CKParaTokenizer

__all__ = ["CKParaConfig", "CKParaModel", "CKParaTokenizer", "ComposableKnowledge", "KnowledgeConfig"]

for _config, _model in ((CKParaConfig, CKParaModel), (KnowledgeConfig, ComposableKnowledge)):
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)
    # These make `save_pretrained` copy the code files beside the weights.
    _config.register_for_auto_class()
    _model.register_for_auto_class("AutoModel")

AutoTokenizer.register(CKParaConfig, CKParaTokenizer)
CKParaTokenizer.register_for_auto_class()
