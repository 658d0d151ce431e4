"""The steps of a run. Each skips work that is already done from the same input."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from dataset_builders import TRIPLETS, open_dataset
from dsmt_t5.generation import paraphrase
from dsmt_t5.settings import ScpgSettings
from dsmt_t5.training import COLUMNS, fine_tune
from model_cards import DatasetRecord, ModelRecord, write_model_card
from model_cards.record import fingerprint
from model_kit.folders import check_replaceable, checkpoint_folder, replacing
from model_kit.hardware import pick_hardware
from model_kit.training import public_name
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import Options
from syntax_parsers import Parser
from syntax_trees import DEFAULT_HEIGHT

SCPG_MODEL = "dsmt-t5-scpg"
OUTPUTS_FILE = "test-outputs.jsonl"

_REPORTED = ("bleu", "rougeL", "self_bleu", "ted_r", "ted_e")
_USAGE = """
from transformers import AutoModel, AutoTokenizer

name = "path/to/dsmt-t5-scpg"  # this folder, or its Hub id
# With scpg installed, `import dsmt_t5` takes the place of trust_remote_code.
model = AutoModel.from_pretrained(name, trust_remote_code=True)
tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
prompt = "no-tree-scpg source sentence: How can I learn to swim? template sentence: What is the best way to cook rice?"
ids = model.generate(**tokenizer(prompt, return_tensors="pt"))
print(tokenizer.decode(ids[0], skip_special_tokens=True))
"""
_LIMITS = (
    "English only, one sentence at a time. A paraphrase can change the meaning, lose names or numbers, or take words"
    " from the exemplar. Scores on mined exemplars, or on splits that scpg drew, are not comparable with published"
    " ones; the dataset's card says which these are."
)


@dataclass(frozen=True)
class Trained:
    record: ModelRecord
    outputs: list[dict[str, str]]
    """The scored test rows: `source`, `exemplar`, `target` and `paraphrase`."""


def _triplets_in(data: str) -> str:
    """Accept a run's folder in place of the dataset inside it."""
    return str(Path(data, TRIPLETS)) if Path(data, TRIPLETS).is_dir() else data


def _base_identity(name: str) -> object:
    """A folder can be retrained under the same name."""
    return [(path.name, path.stat().st_mtime_ns) for path in sorted(Path(name).glob("*.safetensors"))]


def _score(
    paraphrases: list[str], test: dict[str, list[str]], parser: Parser, pretokenized: bool
) -> tuple[dict[str, dict[str, float]], str]:
    benchmark = Benchmark([[text] for text in test["target"]], test["source"], test["exemplar"])
    comparison = compare({"model": [paraphrases]}, benchmark, Options("standard", parser, pretokenized), samples=0)
    scores = {
        system: {name: round(cells[name].value, 2) for name in _REPORTED} for system, cells in comparison.cells.items()
    }
    return scores, comparison.signature


def train_scpg(data: str, out: Path, settings: ScpgSettings, parser: Parser, seed: int = 0) -> Trained | None:
    """Fine-tune on a triplet dataset, score on its test split, and write the model into `out`.

    Of several processes, all but the first return `None`.
    """
    target = out / SCPG_MODEL
    check_replaceable(target)
    data = _triplets_in(data)
    dataset = open_dataset(data, COLUMNS)
    origin = DatasetRecord.find(Path(data))
    train, test = dataset["train"].select_columns(list(COLUMNS)).to_list(), dataset["test"][: settings.scored_rows]
    height = origin.settings["height"] if origin else DEFAULT_HEIGHT
    # Scoring settings are left out here, so that changing them keeps the checkpoints.
    training = fingerprint(
        train, settings.model_dump(exclude={"beams", "scored_rows"}), _base_identity(settings.base_model), seed, height
    )
    run = fingerprint(training, test, settings.beams, parser.signature)
    done = ModelRecord.find(target)
    if done and done.fingerprint == run and (target / "model.safetensors").is_file():
        print(f"{target} is up to date", file=sys.stderr)
        saved = (out / OUTPUTS_FILE).read_bytes().splitlines() if (out / OUTPUTS_FILE).is_file() else []
        return Trained(done, [json.loads(line) for line in saved])

    checkpoints = checkpoint_folder(target, training)
    tuned = fine_tune(train, settings, checkpoints, seed, height)
    if not tuned.is_main_process:
        return None
    if tuned.too_long:
        print(f"{tuned.too_long} training rows were over {settings.max_tokens} tokens and left out", file=sys.stderr)
    paraphrases = paraphrase(tuned.model, tuned.tokenizer, test["source"], test["exemplar"])
    scores, signature = _score(paraphrases, test, parser, bool(origin and origin.settings["pretokenized"]))
    base_model = public_name(settings.base_model)
    record = ModelRecord(
        name=SCPG_MODEL,
        summary="A T5 model that says a source sentence in the shape of an exemplar sentence (DSMT-T5's SCPG/S).",
        fingerprint=run,
        base_model=base_model,
        usage=_USAGE,
        limits=_LIMITS,
        credits=[f"Triplets from {origin.source}.", *origin.credits] if origin else [public_name(data)],
        settings=settings.model_dump() | {"base_model": base_model, "seed": seed, "rows too long": tuned.too_long},
        examples=tuned.examples,
        hardware=str(pick_hardware()),
        seconds=tuned.seconds,
        scores=scores,
        signature=signature,
    )
    outputs = [
        {name: test[name][row] for name in ("source", "exemplar", "target")} | {"paraphrase": text}
        for row, text in enumerate(paraphrases)
    ]
    with replacing(target) as folder:
        tuned.model.save_pretrained(folder)
        tuned.tokenizer.save_pretrained(folder)
        write_model_card(folder, record)
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in outputs)
        (out / OUTPUTS_FILE).write_text(lines, encoding="utf-8")
    shutil.rmtree(checkpoints)
    return Trained(record, outputs)
