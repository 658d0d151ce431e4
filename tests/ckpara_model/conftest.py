import pytest
import torch

from ckpara_model import CKParaConfig, CKParaModel, CKParaTokenizer, ComposableKnowledge, KnowledgeConfig

WORDS = ["the", "a", "dog", "cat", "saw", "ran", "."]
RELATIONS = ["dep", "det", "nsubj", "obj", "punct", "root"]


@pytest.fixture(params=["paper", "copying"])
def tiny(request):
    """A random model, its tokenizer, and knowledge over the same words."""
    torch.manual_seed(0)
    copying = request.param == "copying"
    tokenizer = CKParaTokenizer.of(WORDS, relations=RELATIONS, max_words=8, copying=copying)
    config = CKParaConfig(
        vocab_size=len(tokenizer),
        relations=RELATIONS,
        max_words=8,
        copying=copying,
        text_encoder="bag" if copying else "autoencoder",
        **dict.fromkeys(["vector_size", "text_size", "syntax_size", "hidden_size"], 12),
    )
    knowledge = ComposableKnowledge(KnowledgeConfig(words=tokenizer.word_list, relations=RELATIONS, vector_size=12))
    return CKParaModel(config).eval(), tokenizer, knowledge
