"""CKPara's variants beside copying the source, each given the reference's parse.

    python benchmarks/ckpara_tables.py FOLDER quora|wiki [RECIPE ...] [--bertscore]

Each recipe is trained into FOLDER unless it is there, so the script resumes. `shipped` is the shipped model.
`quora` scores the held-out tenth of the QQP-Pos training pairs and its validation rows. `wiki` trains on TurkCorpus's
tuning sentences, and scores its test pairs of Wikipedia and Simple Wikipedia.
"""

import json
import sys
from pathlib import Path

from support import Remembering, data, lines, pairs_of

from ckpara_model.loading import load_model
from ckpara_model.names import CKPARA
from scpg.recipes import load_recipe
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import ScoringOptions
from scpg.steps import train_ckpara_models
from scpg.steps.ckpara import REPORTED, outputs_of
from scpg.steps.ckpara_data import split_source
from syntax_parsers import split_words

RECIPES = (
    "ckpara-paper",
    "ckpara-no-tree-levels",
    "ckpara-no-syntax-loss",
    "ckpara-own-encoder",
    "ckpara-copying",
    "shipped",
)
TURK = [f"turkcorpus/tune.8turkers.tok.{name}" for name in ("norm", "simp", *(f"turk.{n}" for n in range(8)))]
CHANGES = {"quora": [], "wiki": [f"corpora={json.dumps([{'files': TURK, 'pretokenized': True}])}", "batch_words=2048"]}


def test_sets(domain: str) -> dict[str, list[tuple[str, str]]]:
    def tokenised(*columns: list[str]) -> list:
        return [tuple(" ".join(split_words(text, True)) for text in pair) for pair in zip(*columns, strict=True)]

    if domain == "wiki":
        return {
            "TurkCorpus test": tokenised(
                *(lines(data(f"turkcorpus/test.8turkers.tok.{side}")) for side in ("norm", "simp"))
            )
        }
    learnt, held_out = split_source(load_recipe(RECIPES[0]).ckpara.corpora[0], data(""))
    seen = set(learnt)
    return {
        "held out": held_out,
        "held out, with unseen references": [pair for pair in held_out if pair[1] not in seen],
        "QQP-Pos dev": tokenised(*pairs_of("qqp-pos", "dev")),
    }


def main() -> None:
    folder, domain, *recipes = (argument for argument in sys.argv[1:] if argument != "--bertscore")
    parser, models = Remembering("builtin", Path(folder)), {}
    for recipe in recipes or RECIPES:
        if recipe == "shipped":
            models[recipe] = load_model()
            continue
        out, settings = Path(folder, domain, recipe).absolute(), load_recipe(recipe, CHANGES[domain], CKPARA).ckpara
        out.mkdir(parents=True, exist_ok=True)
        if not (out / ".parses").exists():
            (Path(folder) / ".parses").mkdir(exist_ok=True)
            (out / ".parses").symlink_to(Path(folder, ".parses").absolute())
        record = next(train_ckpara_models(str(data("")), out, settings, parser.cache.parser)).record
        print(
            f"{recipe}: {record.examples:,} examples in {record.seconds / 60:.1f} minutes; {record.scores}", flush=True
        )
        models[recipe] = load_model(str(out / CKPARA))
    options = ScoringOptions("published", parser, True, meteor=False, bertscore="--bertscore" in sys.argv)
    for name, pairs in test_sets(domain).items():
        found = {recipe: outputs_of(*model, pairs, parser) for recipe, model in models.items()}
        rows = next(iter(found.values()))
        benchmark = Benchmark([[row["target"]] for row in rows], [row["source"] for row in rows])
        scored = compare(
            {recipe: [[row["paraphrase"] for row in own]] for recipe, own in found.items()}, benchmark, options
        )
        names = [*REPORTED, *["bertscore"] * options.bertscore]
        print(f"\n{name}, {len(rows):,} rows\n{scored.signature}\n| | {' | '.join(names)} |")
        for system, cells in scored.cells.items():
            print(f"| {system} | {' | '.join(f'{cells[metric].value:.2f}' for metric in names)} |", flush=True)


if __name__ == "__main__":
    main()
