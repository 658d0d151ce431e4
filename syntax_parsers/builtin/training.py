"""Train the built-in parser on treebanks."""

import shutil
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from random import Random

import torch
from transformers import AutoConfig, AutoTokenizer, BertModel, Trainer, TrainingArguments, set_seed

from model_cards import ModelRecord, write_model_card
from model_cards.record import fingerprint
from model_kit.compact import save_compact
from model_kit.folders import check_replaceable, checkpoint_folder, replacing
from model_kit.hardware import pick_hardware
from model_kit.loading import loading, public_name
from model_kit.training import train_or_resume, trainer_arguments, use_one_gpu
from syntax_parsers.base import MAX_WORDS
from syntax_parsers.builtin.accuracy import accuracy
from syntax_parsers.builtin.batches import Collator, training_batches
from syntax_parsers.builtin.configuration_parser import SyntaxParserConfig
from syntax_parsers.builtin.examples import Example, read_examples
from syntax_parsers.builtin.modeling_parser import SyntaxParserModel
from syntax_parsers.builtin.parser import BuiltinParser
from syntax_parsers.builtin.pieces import TOKENIZER_FILE, PieceEncoder
from syntax_parsers.builtin.settings import ParserSettings
from syntax_trees import InputError

_VALIDATION_WORDS = 40
_ENCODER_FIELDS = (
    "vocab_size hidden_size num_hidden_layers num_attention_heads intermediate_size hidden_act"
    " max_position_embeddings type_vocab_size layer_norm_eps pad_token_id"
)
_USAGE = """
from syntax_parsers import load_parser

parser = load_parser("builtin")  # a parser that you trained: load_parser("builtin:FOLDER")
(parse,) = parser.parse(["How exciting that is."])
print(parse.tree, parse.dependencies.to_conllu(), sep="\\n")
"""


def _new_model(settings: ParserSettings, examples: list[Example]) -> tuple[SyntaxParserModel, PieceEncoder]:
    with loading(settings.base_model):
        if AutoConfig.from_pretrained(settings.base_model, trust_remote_code=False).model_type != "bert":
            raise InputError(f"{settings.base_model} is not a BERT model; give one such as all-MiniLM-L6-v2")
        base = BertModel.from_pretrained(settings.base_model, add_pooling_layer=False, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(settings.base_model).backend_tokenizer
    chains = Counter(chain for example in examples for chain in example.chains().values())
    relations = {relation for example in examples for relation in example.relations or ()}
    if not chains or not relations - {"root"}:
        raise InputError("the parser learns both kinds of tree; give it a bracketed treebank and a CoNLL-U one")
    config = SyntaxParserConfig(
        encoder={name: getattr(base.config, name) for name in _ENCODER_FIELDS.split()}
        | {"hidden_dropout_prob": settings.dropout, "attention_probs_dropout_prob": 0.0},
        tags=sorted({tag for example in examples for tag in example.tags} - {"_"}),
        phrases=["", *sorted(chain for chain, count in chains.items() if count >= 5 or " " not in chain)],
        relations=["root", *sorted(relations - {"root"})],
        head_dropout=settings.dropout,
    )
    model = SyntaxParserModel(config)
    model.encoder.load_state_dict(base.state_dict())
    # Frozen, the vectors of the words that no treebank holds stay in step with the others.
    model.encoder.embeddings.word_embeddings.requires_grad_(False)
    return model, PieceEncoder(tokenizer)


def _optimizer(model: SyntaxParserModel, settings: ParserSettings) -> torch.optim.Optimizer:
    encoder = [weight for weight in model.encoder.parameters() if weight.requires_grad]
    heads = [weight for name, weight in model.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": encoder, "lr": settings.learning_rate}, {"params": heads, "lr": settings.head_learning_rate}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)


def train_parser(data: Path, out: Path, settings: ParserSettings, seed: int = 0) -> ModelRecord:
    """Train on the treebanks in `data`, resuming if it can, and write int8 weights and a card to `out`."""
    check_replaceable(out)
    examples = read_examples(data, settings.train, settings.skip, settings.max_words)
    validation = {pattern: read_examples(data, [pattern], {}, _VALIDATION_WORDS) for pattern in settings.validation}
    used = settings.model_dump(exclude={"credits"}) | {"seed": seed}
    run = fingerprint(used, [astuple(example) for example in examples])
    if (done := ModelRecord.find(out)) and done.fingerprint == run and not done.damaged_file(out):
        return done

    set_seed(seed)
    model, encoder = _new_model(settings, examples)
    checkpoints = checkpoint_folder(out, run)
    arguments = TrainingArguments(
        **trainer_arguments(settings, checkpoints, seed),
        num_train_epochs=1,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        remove_unused_columns=False,
    )
    use_one_gpu(arguments)
    model.to(arguments.device)
    trainer = Trainer(
        model,
        arguments,
        data_collator=Collator(model.config, encoder, settings.masking),
        train_dataset=training_batches(examples, encoder, settings.epochs, settings.batch_pieces, Random(seed)),
        optimizers=(_optimizer(model, settings), None),
    )
    seconds = train_or_resume(trainer)

    record = ModelRecord(
        name="scpg parser",
        summary="A small English parser that gives Penn tags, a constituency tree and a UD dependency tree.",
        fingerprint=run,
        base_model=public_name(settings.base_model),
        task="token-classification",
        usage=_USAGE,
        limits=f"English only, up to {MAX_WORDS} words a row. It ignores case, so it can mistake names for nouns.",
        credits=settings.credits,
        settings=used | {"base_model": public_name(settings.base_model)},
        examples=len(examples),
        hardware=str(pick_hardware()),
        seconds=seconds,
    )
    with replacing(out) as folder:
        model.config.save_pretrained(folder)
        encoder.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
        save_compact(model.state_dict(), folder)
        parser = BuiltinParser(folder)
        for name, gold in validation.items():
            record.scores[name] = accuracy(list(parser.parse_words([example.words for example in gold])), gold)
        record.signature = f"{parser.signature}, given the words, on sentences of up to {_VALIDATION_WORDS} words."
        write_model_card(folder, record)
    shutil.rmtree(checkpoints)
    return record
