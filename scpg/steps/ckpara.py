"""CKPara as a step of a run."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ckpara_model.generation import beam_search
from ckpara_model.knowledge import ranking_accuracy
from ckpara_model.loading import load_knowledge, load_model, save_model
from ckpara_model.names import CKPARA, model_folder
from ckpara_model.settings import FROM_THE_BASE, CKParaSettings
from ckpara_model.training import Material, TrainedCKPara, train_ckpara
from dataset_builders.parsed import CACHE_FOLDER
from model_cards import ModelRecord
from model_cards.record import file_hash
from model_kit.loading import public_name, record_of
from scpg.scoring.measuring import ScoringOptions
from scpg.steps import card_texts
from scpg.steps.ckpara_data import Data, Pairs, read_data
from scpg.steps.job import Finished, Job
from scpg.steps.outputs import Rows, card_scores, write_outputs
from syntax_parsers import Parser
from syntax_trees import InputError

REPORTED = ("uas", "las", "ssm", "bleu", "self_bleu")

_KNOWLEDGE_ROW = "the knowledge: true arcs ranked above a corruption"


def outputs_of(model: Any, tokenizer: Any, pairs: Pairs, parser: Parser) -> Rows:
    """Each source, said with the dependency tree of its target. A target that is too long is left out."""
    pairs = [pair for pair in pairs if all(pair) and pair[1].count(" ") < model.config.max_words]
    templates = [parse.dependencies for parse in parser.parse([target for _, target in pairs], pretokenized=True)]
    found = beam_search(model, tokenizer, [source for source, _ in pairs], templates)
    return [
        {"source": source, "target": target, "paraphrase": own[0][0]}
        for (source, target), own in zip(pairs, found, strict=True)
    ]


def _content_hash(material: Material) -> str:
    digest = hashlib.sha256()
    for part in vars(material).values():
        for row in [*part, None]:
            digest.update(ascii(row).encode())
    return digest.hexdigest()


def _shown(settings: CKParaSettings) -> dict[str, Any]:
    """For a card, and so without paths."""
    shown = settings.model_dump(exclude={"corpora", "credits", "sweep"})
    shown |= {key: public_name(shown[key]) for key in ("vectors", "text_encoder")}
    return shown | {
        key: [Path(name).name for name in shown[key]] for key in ("treebank", "treebank_test", "encoder_corpus")
    }


def _inherited(settings: CKParaSettings) -> dict[str, Any]:
    """What the base model has fixed. A setting that asks for something else is refused."""
    base = record_of(ModelRecord, model_folder(settings.base_model).as_posix()) if settings.base_model else None
    fixed = {key: value for key, value in base.settings.items() if key in FROM_THE_BASE} if base else {}
    shown, defaults = _shown(settings), _shown(CKParaSettings())
    for key, value in fixed.items():
        if shown[key] not in (value, defaults[key]):
            raise InputError(
                f"ckpara.{key} is {value!r} in the base model {public_name(settings.base_model)}, and cannot change; "
                "train from scratch with --recipe ckpara"
            )
    return fixed


def _train_one(name: str, data: Data, out: Path, settings: CKParaSettings, parser: Parser, seed: int) -> Finished:
    job = Job(out / name, settings, seed, model_folder(settings.base_model) if settings.base_model else None)
    test, outputs_file = data.test[: settings.scored_rows], out / f"{name}-test-outputs.jsonl"
    learnt = [_content_hash(data.material), *([file_hash(data.vectors)] if data.vectors else [])]
    if done := job.identify(learnt, [test, parser.signature, data.about], outputs_file):
        return done
    if kept := job.same_weights():
        place = str(job.target.absolute())
        trained = TrainedCKPara(*load_model(place), knowledge=load_knowledge(place), **job.figures(kept))
    else:
        located = settings.model_copy(update={"vectors": str(data.vectors or settings.vectors)})
        trained = train_ckpara(data.material, located, job.run(seed))
    trained.model.config.num_search_beams = settings.beams
    outputs: Rows = []

    def save(folder: Path) -> dict[str, Any]:
        """The scores are those of the weights as they are stored."""
        save_model(trained.model, trained.tokenizer, trained.knowledge, folder, settings.save_as == "int8")
        outputs.extend(outputs_of(*load_model(str(folder)), test, parser))
        write_outputs(outputs_file, outputs)
        found = card_scores([outputs], ScoringOptions("published", parser, True, meteor=False), REPORTED)
        if outputs and all(row["source"] == row["target"] for row in outputs):
            found["signature"] += " Each sentence is its own source."
        learnt_arcs = data.material.treebank or data.material.sentences
        if shares := ranking_accuracy(load_knowledge(str(folder)), data.material.treebank_test, learnt_arcs):
            found["scores"][_KNOWLEDGE_ROW] = {kind: round(share, 2) for kind, share in shares.items()}
        return found

    shown = _shown(settings) | _inherited(settings)
    texts = {"summary": card_texts.CKPARA_SUMMARY, "limits": card_texts.CKPARA_LIMITS, "papers": ["ckpara"]}
    usage = card_texts.ckpara_usage(name, settings.save_as)
    return Finished(job.finish(trained, save, shown, usage=usage, **texts, **data.about), outputs)


def train_ckpara_models(
    data: str, out: Path, settings: CKParaSettings, parser: Parser, seed: int = 0
) -> Iterator[Finished]:
    """Train and score the model `ckpara` in `out`, then each model of the recipe's sweep."""
    swept = {f"{CKPARA}-{name}": changed for name, changed in settings.swept().items()}
    for each in (settings, *swept.values()):
        _inherited(each)
    read = read_data(data, settings, parser, out.absolute() / CACHE_FOLDER)
    yield _train_one(CKPARA, read, out, settings, parser, seed)
    for name, changed in swept.items():
        if changed.for_training() != settings.for_training():
            yield _train_one(name, read, out, changed, parser, seed)
