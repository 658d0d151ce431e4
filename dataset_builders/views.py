"""What each dataset and each of its configs holds, as a function of one shard of a parsed corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import Any

import numpy as np
import pyarrow as pa

from dataset_builders.corpus_filter import mend
from dataset_builders.mining import mined_exemplars
from dataset_builders.parsed import ParsedCorpus
from dataset_builders.plan_pairs import SOURCE, SPLIT, TARGET
from dataset_builders.prompts import escape_marks, sentence_answer, sentence_prompt, tree_prompt
from dataset_builders.settings import DEPENDENCIES, PAIRS, PRETRAINING, TRIPLETS, DatasetName
from dataset_builders.splits import TRAIN
from dataset_builders.storage import MAKES_TASKS, SENTENCES, text_key
from dataset_builders.tasks import STAGES, TASKS, draw_task
from syntax_trees import Tree, read_tree

COLUMNS = {
    "source": "a sentence",
    "exemplar": "an unrelated sentence with about the target's shape",
    "target": "the source's paraphrase; beside `input`, the text that a model should write",
    "source_tree": "the source's full tree, with words",
    "exemplar_tree": "the exemplar's full tree",
    "target_tree": "the target's full tree",
    "task": "the task's name",
    "input": "the text that a model reads",
    "tokens": "a sentence's words",
    "heads": "each word's head, counted from 1; 0 for the root",
    "relations": "each word's relation to its head",
}

Rows = Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class Config:
    summary: str
    columns: tuple[str, ...]
    rows: Callable[[ParsedCorpus, int, int], Rows]
    """Takes the corpus, a shard and a split."""

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(
            [SENTENCES.field(name) if name in SENTENCES.names else (name, "string") for name in self.columns]
        )

    def batch(self, parsed: ParsedCorpus, shard: int, split: int) -> pa.RecordBatch:
        columns = list(zip(*self.rows(parsed, shard, split), strict=True)) or [()] * len(self.columns)
        return pa.record_batch(columns, schema=self.schema)


@dataclass(frozen=True)
class View:
    name: DatasetName
    summary: str
    needs_pairs: bool
    configs: dict[str, Config]

    def shards(self, parsed: ParsedCorpus) -> range:
        return parsed.shards(parsed.plan.pairs if self.needs_pairs else parsed.plan.sentences)


def _texts_and_trees(parsed: ParsedCorpus, sides: np.ndarray) -> Rows:
    return zip(*(parsed.look_up(side, column) for column in ("text", "tree") for side in sides.T), strict=True)


def _pairs(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    pairs = parsed.pairs(shard)
    return _texts_and_trees(parsed, pairs[pairs[:, SPLIT] == split][:, [SOURCE, TARGET]])


def _triplets(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    pairs, exemplars = parsed.pairs(shard), mined_exemplars(parsed, shard)
    sides = np.column_stack([pairs[:, SOURCE], exemplars, pairs[:, TARGET]])
    return _texts_and_trees(parsed, sides[(pairs[:, SPLIT] == split) & (exemplars >= 0)])


def _tree_example(source: str, source_tree: str, shape: str, target: str, height: int) -> tuple[str, str]:
    return tree_prompt(source, read_tree(source_tree), read_tree(shape), height), escape_marks(target)


def _target_based(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    for source, target, source_tree, target_tree in _pairs(parsed, shard, split):
        yield _tree_example(source, source_tree, target_tree, target, parsed.settings.height)


def _scpg_c(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    for source, _, target, source_tree, exemplar_tree, _ in _triplets(parsed, shard, split):
        yield _tree_example(source, source_tree, exemplar_tree, target, parsed.settings.height)


def _scpg_s(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    for source, exemplar, target, _, tree, _ in _triplets(parsed, shard, split):
        yield sentence_prompt(source, exemplar), sentence_answer(target, read_tree(tree), parsed.settings.height)


def _with_roles(parsed: ParsedCorpus, shard: int, roles: int, columns: tuple[str, ...]) -> Rows:
    sentences = parsed.sentences(shard)
    chosen = sentences.select(columns).filter(sentences["roles"].to_numpy() & roles == roles)
    return zip(*(column.to_pylist() for column in chosen.columns), strict=True)


@lru_cache(3)
def _task_trees(parsed: ParsedCorpus, shard: int, split: int) -> list[tuple[str, Tree]]:
    """Kept for one shard's three splits, since every config reads them."""
    rows = _with_roles(parsed, shard, MAKES_TASKS | 1 << split, ("text", "tree"))
    return [(text, mend(read_tree(tree), parsed.settings)) for text, tree in rows]


def _tasks(config: str, parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    """Each sentence has its own generator, so that its example depends on nothing else in the corpus."""
    settings, rng = parsed.settings, Random()
    share = getattr(settings, f"{config}_share") if config in STAGES and split == TRAIN else 1
    for text, tree in _task_trees(parsed, shard, split):
        rng.seed(text_key(f"{parsed.seed} {config} {text}"))
        if rng.random() < share:
            task = draw_task(config, rng) if config in STAGES else config
            yield task, *TASKS[task](tree, rng, settings.height)


_ARCS = ("tokens", "heads", "relations")
_PROMPTS = ("input", "target")
_TASK_SUMMARIES = {"stage1": "The mix of the tasks on structure.", "stage2": "The mix of the tasks on real trees."}
_TASK_SUMMARIES |= {name: task.summary for name, task in TASKS.items()}


def _arcs(parsed: ParsedCorpus, shard: int, split: int) -> Rows:
    return _with_roles(parsed, shard, 1 << split, _ARCS)


_VIEWS = [
    View(
        PAIRS,
        "Paraphrase pairs with their constituency trees, for target-based syntactically controlled paraphrasing.",
        True,
        {
            "default": Config("Sentences and trees.", ("source", "target", "source_tree", "target_tree"), _pairs),
            "target_based": Config("Prompts with the target's template.", _PROMPTS, _target_based),
        },
    ),
    View(
        TRIPLETS,
        "Paraphrase pairs, each with an exemplar: a sentence with about the target's shape and other words.",
        True,
        {
            "default": Config(
                "Sentences and trees.",
                ("source", "exemplar", "target", "source_tree", "exemplar_tree", "target_tree"),
                _triplets,
            ),
            "scpg_c": Config("Prompts with the exemplar's template (SCPG/C).", _PROMPTS, _scpg_c),
            "scpg_s": Config("Prompts with the exemplar itself (SCPG/S).", _PROMPTS, _scpg_s),
        },
    ),
    View(
        PRETRAINING,
        "The pre-training tasks of DSMT-T5 on linearised constituency trees, as plain text.",
        False,
        {
            name: Config(summary, ("task", *_PROMPTS), partial(_tasks, name))
            for name, summary in _TASK_SUMMARIES.items()
        },
    ),
    View(
        DEPENDENCIES,
        "Single sentences with their dependency trees, for unsupervised syntactically controlled paraphrasing.",
        False,
        {"default": Config("Words and arcs.", _ARCS, _arcs)},
    ),
]
VIEWS = {view.name: view for view in _VIEWS}
