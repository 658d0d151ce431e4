"""CKPara as a step of a run."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ckpara_model.generation import beam_search
from ckpara_model.loading import load_knowledge, load_model, save_model
from ckpara_model.names import CKPARA, model_folder
from ckpara_model.settings import CKParaSettings
from ckpara_model.training import Material, TrainedCKPara, train_ckpara
from dataset_builders.parsed import CACHE_FOLDER
from model_kit.loading import public_name
from scpg.scoring.measuring import ScoringOptions
from scpg.steps import card_texts
from scpg.steps.ckpara_data import Data, Pairs, read_data
from scpg.steps.job import Finished, Job
from scpg.steps.outputs import Rows, card_scores, write_outputs
from syntax_parsers import Parser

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


def _train_one(name: str, data: Data, out: Path, settings: CKParaSettings, parser: Parser, seed: int) -> Finished:
    job = Job(out / name, settings, seed, model_folder(settings.base_model) if settings.base_model else None)
    test, outputs_file = data.test[: settings.scored_rows], out / f"{name}-test-outputs.jsonl"
    if done := job.identify([_content_hash(data.material)], [test, parser.signature, data.about], outputs_file):
        return done
    if kept := job.same_weights():
        place = str(job.target.absolute())
        (model, tokenizer), scores = load_model(place), kept.scores.get(_KNOWLEDGE_ROW, {})
        trained = TrainedCKPara(model, tokenizer, *job.figures(kept), load_knowledge(place), scores)
    else:
        trained = train_ckpara(data.material, settings, job.run(seed))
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
        if trained.knowledge_scores:
            found["scores"][_KNOWLEDGE_ROW] = {
                kind: round(share, 2) for kind, share in trained.knowledge_scores.items()
            }
        return found

    shown = settings.model_dump(exclude={"corpora", "credits", "sweep"})
    shown |= {key: public_name(shown[key]) for key in ("vectors", "text_encoder")}
    shown |= {key: [Path(name).name for name in shown[key]] for key in ("treebank", "treebank_test", "encoder_corpus")}
    shown |= {
        key: value for key, value in trained.model.config.to_dict().items() if key in shown and settings.base_model
    }
    texts = {"summary": card_texts.CKPARA_SUMMARY, "limits": card_texts.CKPARA_LIMITS, "papers": ["ckpara"]}
    usage = card_texts.ckpara_usage(name, settings.save_as)
    return Finished(job.finish(trained, save, shown, usage=usage, **texts, **data.about), outputs)


def train_ckpara_models(
    data: str, out: Path, settings: CKParaSettings, parser: Parser, seed: int = 0
) -> Iterator[Finished]:
    """Train and score the model `ckpara` in `out`, then each model of the recipe's sweep."""
    read = read_data(data, settings, parser, out.absolute() / CACHE_FOLDER)
    yield _train_one(CKPARA, read, out, settings, parser, seed)
    for name, changed in settings.swept().items():
        if changed.for_training() != settings.for_training():
            yield _train_one(f"{CKPARA}-{name}", read, out, changed, parser, seed)
