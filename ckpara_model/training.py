"""Train CKPara on single sentences: the knowledge, then the text encoder, then the generator."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import set_seed

from ckpara_model.collating import Collator
from ckpara_model.configuration_ckpara import FIRST_WORD, UNKNOWN, CKParaConfig
from ckpara_model.fitting import draw_batches, fit
from ckpara_model.knowledge import arcs_of, cut_vocabulary, train_knowledge
from ckpara_model.loading import load_knowledge, load_model
from ckpara_model.modeling_ckpara import CKParaModel
from ckpara_model.modeling_knowledge import ComposableKnowledge
from ckpara_model.modeling_layers import WordScores
from ckpara_model.modeling_text import PIECES, TextAutoEncoder
from ckpara_model.noise import Words
from ckpara_model.settings import AUTOENCODER, BAG, CKParaSettings
from ckpara_model.tokenization_ckpara import MARKS, CKParaTokenizer
from ckpara_model.vectors import load_encoder, spellings, static_vectors
from model_kit.training import Run, Trained
from syntax_trees import DependencyTree, InputError

_SHAPE = ("max_words", "syntax_size", "syntax_layers", "hidden_size", "copying", "text_size")
_LOSS = ("syntax_weight", "depth_weights", "gumbel_temperature")


@dataclass(frozen=True)
class Material:
    """What CKPara learns from. Without a `treebank` or a `text`, the `sentences` take its place."""

    sentences: Sequence[DependencyTree]
    treebank: Sequence[DependencyTree] = ()
    treebank_test: Sequence[DependencyTree] = ()
    text: Sequence[Words] = ()


@dataclass(frozen=True)
class TrainedCKPara(Trained):
    knowledge: ComposableKnowledge


def _tokenizer(sentences: Iterable[DependencyTree], settings: CKParaSettings) -> CKParaTokenizer:
    distinct = dict.fromkeys(sentences)
    counts = Counter(word for tree in distinct for word in dict.fromkeys(map(str.lower, tree.tokens)))
    common = (word for word, count in counts.most_common(settings.vocabulary_size) if count >= settings.min_count)
    words = [word for word in common if word not in MARKS and len(word.split()) == 1]
    if not words:
        raise InputError(f"no word occurs in {settings.min_count} sentences; give more, or set ckpara.min_count=1")
    names = {name for tree in distinct for relation in tree.relations for name in (relation, relation.split(":")[0])}
    relations = sorted(names | {"dep"})
    return CKParaTokenizer.of(words, relations=relations, max_words=settings.max_words, copying=settings.copying)


@torch.no_grad()
def _start_from_frequencies(scores: WordScores, tokenizer: CKParaTokenizer, sentences: Iterable[Words]) -> None:
    ids = torch.tensor([tokenizer.word_ids.get(word.lower(), UNKNOWN) for words in sentences for word in words])
    counts = ids.bincount(minlength=len(tokenizer.word_list)) + 0.1
    scores.prior.weight.copy_((counts / counts.sum()).log()[:, None])


def _pretrained_encoder(
    config: CKParaConfig,
    tokenizer: CKParaTokenizer,
    vectors: Tensor,
    text: Sequence[Words],
    settings: CKParaSettings,
    run: Run,
) -> tuple[dict[str, Tensor], float]:
    model = TextAutoEncoder(config)
    model.encoder.vectors.requires_grad_(False).weight.copy_(vectors)
    _start_from_frequencies(model.scores, tokenizer, text)
    batches = draw_batches(list(map(len, text)), settings.encoder_examples, settings.batch_words, run.seed)
    fitted = fit(model, batches, Collator(tokenizer, text, None, settings), settings, run, "encoder")
    return model.encoder.state_dict(), fitted.seconds


def _hub_encoder(name: str, config: CKParaConfig, words: Sequence[str]) -> dict[str, Tensor]:
    """Its weights. `config` gets its shape."""
    model, tokenizer = load_encoder(name)
    if model.config.is_encoder_decoder:
        raise InputError(f"{name} has a decoder too; give an encoder, such as sentence-transformers/all-MiniLM-L6-v2")
    config.hub_encoder = {key: value for key, value in model.config.to_dict().items() if not key.startswith("_")}
    config.text_encoder, config.text_size = "hub", model.config.hidden_size
    ends = [[] if id_ is None else [id_] for id_ in (tokenizer.cls_token_id, tokenizer.sep_token_id)]
    rows = [*[[tokenizer.unk_token_id or 0]] * FIRST_WORD, *spellings(tokenizer, words[FIRST_WORD:]), *ends]
    pieces = torch.tensor([[*row, *[-1] * PIECES][:PIECES] for row in rows])
    return {"pieces": pieces} | {f"model.{key}": weight for key, weight in model.state_dict().items()}


def _from_scratch(material: Material, settings: CKParaSettings, run: Run) -> TrainedCKPara:
    """An untrained generator, with its trained knowledge and text encoder."""
    sentences, treebank = material.sentences, material.treebank or material.sentences
    tokenizer = _tokenizer(sentences, settings)
    size, tokens = len(tokenizer.word_list), [tree.tokens for tree in sentences]
    in_arcs = (word for arc in arcs_of([*treebank, *material.treebank_test]) for word in arc[::2])
    words = list(dict.fromkeys([*tokenizer.word_list, *in_arcs]))
    vectors = static_vectors(settings.vectors, words, settings.vector_size)
    knowledge, fitted = train_knowledge(treebank, words, vectors, settings, run)
    seconds = fitted.seconds
    if not material.treebank:  # a large corpus's rare words would be most of the model's size
        cut_vocabulary(knowledge, size)

    shape = {name: getattr(settings, name) for name in (*_SHAPE, "dropout")}
    shape |= {"vocab_size": size, "relations": tokenizer.relations, "vector_size": vectors.size(1)}
    config, encoder = CKParaConfig(text_encoder=settings.text_encoder, **shape), dict[str, Tensor]()
    if settings.text_encoder == AUTOENCODER:
        encoder, more = _pretrained_encoder(config, tokenizer, vectors[:size], material.text or tokens, settings, run)
        seconds += more
    elif settings.text_encoder != BAG:
        encoder = _hub_encoder(settings.text_encoder, config, tokenizer.word_list)
    set_seed(run.seed)
    model = CKParaModel(config)
    if model.text_encoder:
        model.text_encoder.load_state_dict(encoder)
    with torch.no_grad():
        has_vector = vectors[:size].any(1)
        model.words.weight[has_vector] = vectors[:size][has_vector]
        model.query.weight /= 8  # equation 12 has no scale, and would start with all attention on one place
    _start_from_frequencies(model.scores, tokenizer, tokens)
    return TrainedCKPara(model, tokenizer, 0, 0, seconds, {}, knowledge)


def train_ckpara(material: Material, settings: CKParaSettings, run: Run) -> TrainedCKPara:
    """It resumes if it can. With a `base_model`, only the generator trains on."""
    set_seed(run.seed)
    base = load_model(settings.base_model, dropout=settings.dropout) if settings.base_model else None
    limit = base[0].config.max_words if base else settings.max_words
    fitting = [tree for tree in material.sentences if 0 < len(tree) <= limit]
    if not fitting:
        raise InputError(f"every sentence is over {limit} words; give shorter ones, or raise ckpara.max_words")
    if base:
        start = TrainedCKPara(*base, 0, 0, 0, {}, load_knowledge(settings.base_model))
    else:
        start = _from_scratch(
            Material(fitting, material.treebank, material.treebank_test, material.text), settings, run
        )
    model, tokenizer = start.model, start.tokenizer
    model.config.update({name: getattr(settings, name) for name in _LOSS})
    model.use_knowledge(start.knowledge)
    if model.text_encoder:
        model.text_encoder.requires_grad_(False)
    count = math.ceil(min(settings.epochs * len(fitting), settings.max_examples or math.inf))
    batches = draw_batches(list(map(len, fitting)), count, settings.batch_words, run.seed)
    collate = Collator(tokenizer, [tree.tokens for tree in fitting], fitting, settings)
    fitted = fit(model, batches, collate, settings, run, "generator")
    figures = (count, len(material.sentences) - len(fitting), start.seconds + fitted.seconds, fitted.curves)
    return TrainedCKPara(model, tokenizer, *figures, start.knowledge)
