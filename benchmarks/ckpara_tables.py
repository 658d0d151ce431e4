"""CKPara's variants beside copying the source, each given the reference's parse.

    python benchmarks/ckpara_tables.py FOLDER quora|wiki [RECIPE ...] [--bertscore]

Each recipe is trained into FOLDER unless it is there, so the script resumes. `shipped` is the shipped model, and
`longer` and `tuned` are `ckpara-paper` trained on.
`quora` scores the held-out tenth of the QQP-Pos training pairs and its validation rows. `wiki` trains on TurkCorpus's
tuning sentences, and scores its test pairs of Wikipedia and Simple Wikipedia. BERTScore is slow, and sees fewer rows.
"""

import json
import sys
from pathlib import Path

from support import Remembering, data, lines, pairs_of

from ckpara_model.loading import load_model
from ckpara_model.names import CKPARA
from evaluate_metrics.bertscore import bertscore
from scpg.recipes import load_recipe
from scpg.scoring.comparison import compare
from scpg.scoring.inputs import Benchmark
from scpg.scoring.measuring import ScoringOptions
from scpg.steps import train_ckpara_models
from scpg.steps.ckpara import REPORTED, outputs_of
from scpg.steps.ckpara_data import split_source
from syntax_parsers import Parser, split_words

VARIANTS = ["ckpara-paper", "ckpara-no-tree-levels", "ckpara-no-syntax-loss", "ckpara-own-encoder"]
# The model that each starts from, its seed and its settings.
TRAINED_ON = {
    "longer": (VARIANTS[0], 1, ["max_examples=240000"]),
    "tuned": ("longer", 2, ["max_examples=30000", "learning_rate=0.003", "word_dropout=0.3"]),
}
RECIPES = {
    "quora": [*VARIANTS, *TRAINED_ON, "ckpara-copying", "shipped"],
    "wiki": [*VARIANTS, "ckpara-copying", "shipped"],
}
HELD_OUT_ROWS, DEV_ROWS, BERTSCORE_ROWS = 2000, 1000, 100
TURK = [f"turkcorpus/tune.8turkers.tok.{name}.gz" for name in ("norm", "simp", *(f"turk.{n}" for n in range(3)))]
# The paper's smallest sizes, so that two cores train all the variants in an hour.
SMALL = ["syntax_size=150", "hidden_size=150", "sampled_rows=256", "scored_rows=50", "beams=4"]
CHANGES = {
    "quora": [*SMALL, "max_examples=160000", "encoder_examples=25000", "batch_words=1536"],
    "wiki": [
        *SMALL,
        *("max_examples=10000", "encoder_examples=5000", "batch_words=1024"),
        f"corpora={json.dumps([{'files': TURK, 'pretokenized': True}])}",
    ],
}


def trained(recipe: str, folder: Path, domain: str, parser: Parser) -> str:
    """The model's folder. All the recipes share one cache of parses."""
    out, changes, seed = (folder / domain / recipe).absolute(), CHANGES[domain], 0
    if recipe in TRAINED_ON:
        base, seed, own = TRAINED_ON[recipe]
        changes = [*changes, f"base_model={out.with_name(base) / CKPARA}", *own]
        recipe = VARIANTS[0]
    settings = load_recipe(recipe, changes, CKPARA).ckpara
    out.mkdir(parents=True, exist_ok=True)
    if not (out / ".parses").exists():
        (folder / ".parses").mkdir(exist_ok=True)
        (out / ".parses").symlink_to((folder / ".parses").absolute())
    record = next(train_ckpara_models(str(data("")), out, settings, parser, seed)).record
    print(f"{out.name}: {record.examples:,} examples in {record.seconds / 60:.1f} minutes; {record.scores}", flush=True)
    return str(out / CKPARA)


def test_sets(domain: str) -> dict[str, list[tuple[str, str]]]:
    def tokenised(*columns: list[str]) -> list:
        return [tuple(" ".join(split_words(text, True)) for text in pair) for pair in zip(*columns, strict=True)]

    if domain == "wiki":
        return {
            "TurkCorpus test": tokenised(
                *(lines(data(f"turkcorpus/test.8turkers.tok.{side}.gz")) for side in ("norm", "simp"))
            )
        }
    learnt, held_out = split_source(load_recipe(VARIANTS[0]).ckpara.corpora[0], data(""))
    seen, held_out = set(learnt), held_out[:HELD_OUT_ROWS]
    return {
        "held out": held_out,
        "held out, with unseen references": [pair for pair in held_out if pair[1] not in seen],
        "QQP-Pos dev": tokenised(*pairs_of("qqp-pos", "dev"))[:DEV_ROWS],
    }


def main() -> None:
    folder, domain, *recipes = (argument for argument in sys.argv[1:] if argument != "--bertscore")
    parser = Remembering("builtin", Path(folder))
    models = {
        recipe: load_model(
            CKPARA if recipe == "shipped" else trained(recipe, Path(folder), domain, parser.cache.parser)
        )
        for recipe in recipes or RECIPES[domain]
    }
    for name, pairs in test_sets(domain).items():
        found = {recipe: outputs_of(*model, pairs, parser) for recipe, model in models.items()}
        rows = next(iter(found.values()))
        sources = [row["source"] for row in rows]
        systems = {recipe: [[row["paraphrase"] for row in own]] for recipe, own in found.items()}
        Path(folder, f"{name}.json").write_text(json.dumps(found))
        benchmark = Benchmark([[row["target"]] for row in rows], sources)
        scored = compare(systems, benchmark, ScoringOptions("published", parser, True, meteor=False))
        print(f"\n{name}, {len(rows):,} rows\n{scored.signature}\n| | {' | '.join(REPORTED)} | BLEU's interval |")
        for system, cells in scored.cells.items():
            figures = [f"{cells[metric].value:.2f}" for metric in REPORTED]
            figures.append(" to ".join(f"{end:.1f}" for end in cells["bleu"].interval or ()))
            if "--bertscore" in sys.argv:
                score = bertscore(systems.get(system, [sources])[0][:BERTSCORE_ROWS], sources[:BERTSCORE_ROWS])
                figures.append(f"BERTScore {score.value:.2f}")
            print(f"| {system} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
