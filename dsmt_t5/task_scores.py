"""Decode the pre-training tasks, and score each with its own metric."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dsmt_t5.decoding import Decoder
from dsmt_t5.tree_decoding import TreeConstraint, token_texts
from evaluate_metrics.bracket_f1.bracket_f1 import BracketF1
from evaluate_metrics.tasks import accuracy, item_f1
from evaluate_metrics.text import bleu
from syntax_trees import read_tree
from syntax_trees.tree import escape

Texts = Sequence[str]

_SPACE_INSIDE_BRACKET = re.compile(r"(?<=\() | (?=\))")


def _bracket_f1(outputs: Texts, targets: Texts) -> float:
    return 100 * BracketF1(keep_in_memory=True).compute(predictions=outputs, references=targets)["f1"]


def _bleu(outputs: Texts, targets: Texts) -> float:
    """Over brackets, labels and words."""
    found, wanted = ([re.sub(r"[()]", r" \g<0> ", text) for text in texts] for texts in (outputs, targets))
    return bleu(found, wanted, "published").value


def _accuracy(outputs: Texts, targets: Texts) -> float:
    return accuracy(outputs, targets).value


def _item_f1(outputs: Texts, targets: Texts, separator: str | None = "<sep>") -> float:
    return item_f1(outputs, targets, separator).value


def _words_of_tree(prompt: str) -> list[str]:
    return list(map(escape, read_tree(prompt[prompt.index("(") :]).words()))


def _words_of_sentence(prompt: str) -> list[str]:
    return list(map(escape, prompt.partition(": ")[2].split(" ")))


class Judge(NamedTuple):
    metric: str
    score: Callable[[Texts, Texts], float]
    kept_words: Callable[[str], list[str] | None] | None = None
    """Only for a task that writes a tree: its words, if the input gives them in order."""


JUDGES = {
    "treeposition_indexing": Judge("exact match", _accuracy),
    "tree_forming": Judge("bracket F1", _bracket_f1, lambda prompt: None),
    "node_deletion": Judge("bracket F1", _bracket_f1, _words_of_tree),
    "height_selection": Judge("item F1", partial(_item_f1, separator=None)),
    "tree_interpreting": Judge("BLEU", _bleu, lambda prompt: None),
    "tree_pruning": Judge("bracket F1", _bracket_f1, _words_of_tree),
    "pruned_tree_completion": Judge("bracket F1", _bracket_f1, _words_of_tree),
    "production_detection": Judge("item F1", _item_f1),
    "pos_tagging": Judge("BLEU", _bleu),
    "constituency_searching": Judge("item F1", _item_f1),
    "constituency_discrimination": Judge("accuracy", _accuracy),
    "pruned_tree_parse": Judge("bracket F1", _bracket_f1, _words_of_sentence),
}
"""Mask filling is not scored, as in the paper."""


def solve(decoder: Decoder, task: str, inputs: Texts, constrained: bool = True, max_tokens: int = 300) -> list[str]:
    """The model's greedy answers. A constrained tree that reaches `max_tokens` is closed where it stands."""
    tokenizer, kept_words = decoder.tokenizer, JUDGES[task].kept_words if constrained else None
    prompts, texts = tokenizer(list(inputs), verbose=False).input_ids, token_texts(tokenizer)

    def work(rows: list[int]) -> list[str]:
        words = [kept_words(inputs[row]) for row in rows] if kept_words else []
        constraint = TreeConstraint(texts, tokenizer.eos_token_id, words)
        ids = decoder.generate(
            [prompts[row] for row in rows],
            num_beams=1,
            max_length=max_tokens + 1,
            logits_processor=[constraint] if kept_words else [],
        )
        outputs = ["".join(texts[id_] for id_ in row if id_ < len(texts)) for row in ids.tolist()]
        if kept_words:
            outputs = [text + prefix.completion() for text, prefix in zip(outputs, constraint.prefixes, strict=True)]
        outputs = [" ".join(text.split()) for text in outputs]
        return [_SPACE_INSIDE_BRACKET.sub("", text) for text in outputs] if JUDGES[task].kept_words else outputs

    return decoder.each_batch(work, prompts, 1, task)


def task_scores(
    decoder: Decoder, tasks: Mapping[str, Mapping[str, Texts]], constrained: bool = True, max_tokens: int = 300
) -> dict[str, float]:
    """From 0 to 100, for each task's `input` and `target` columns."""
    return {
        task: JUDGES[task].score(solve(decoder, task, rows["input"], constrained, max_tokens), rows["target"])
        for task, rows in tasks.items()
    }
