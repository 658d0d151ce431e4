"""Stage 2: tasks on real trees and their sentences."""

from collections import Counter
from random import Random

from dataset_builders.prompts import SEPARATOR
from dataset_builders.tasks.example import Example
from dataset_builders.tasks.structure import productions
from syntax_trees import Span, Tree, phrase_spans, prune

_OFFSETS = range(-3, 4)


def _phrases(tree: Tree, size: int) -> list[Span]:
    """In pre-order, with the root and without tags."""
    inner = phrase_spans(tree)[::-1]  # so that the upper of two phrases over the same words stays first
    inner.sort(key=lambda span: (span.start, -span.end))
    return [Span(tree.label, 0, size), *inner]


def tree_pruning(tree: Tree, rng: Random, height: int) -> Example:
    """Cut a tree to the pruning height, keeping its words."""
    return Example(f"tree pruning: {tree}", str(prune(tree, height)))


def pruned_tree_completion(tree: Tree, rng: Random, height: int) -> Example:
    """Write the full tree of a pruned one."""
    return Example(f"pruned tree completion: {prune(tree, height)}", str(tree))


def production_detection(tree: Tree, rng: Random) -> Example:
    """List a tree's productions, without those of its words."""
    return Example(f"production detection: {tree}", productions(tree, with_words=False))


def pos_tagging(tree: Tree, rng: Random) -> Example:
    """Write each word of a sentence with its tag."""
    tagged = [(node.children[0].label, node.label) for node, _ in tree.walk() if node.is_tag]
    return Example(f"pos tagging: {' '.join(word for word, _ in tagged)}", " ".join(map(" ".join, tagged)))


def constituency_searching(tree: Tree, rng: Random) -> Example:
    """List a sentence's phrases of one label, which occurs twice or more if any does."""
    words = tree.words()
    phrases = _phrases(tree, len(words))
    counts = Counter(span.label for span in phrases)
    label = rng.choice([span for span in phrases if counts[span.label] > 1] or phrases).label
    found = (" ".join(words[span.start : span.end]) for span in phrases if span.label == label)
    return Example(f"constituency searching node: {label} sentence: {' '.join(words)}", f" {SEPARATOR} ".join(found))


def constituency_discrimination(tree: Tree, rng: Random) -> Example:
    """Say whether some words are a phrase with a label; half are a real one with its ends moved."""
    words = tree.words()
    phrases = _phrases(tree, len(words))
    label = rng.choice(phrases).label
    spans = [span for span in phrases if span.label == label]
    real = [words[span.start : span.end] for span in spans]
    shown = real[0]
    if rng.random() < 0.5:
        moved = ((spans[0].start + left, spans[0].end + right) for left in _OFFSETS for right in _OFFSETS)
        near = (words[start:end] for start, end in moved if 0 <= start < end <= len(words))
        shown = rng.choice([piece for piece in near if piece not in real] or [shown])
    prompt = f"constituency discrimination node: {label} span: {' '.join(shown)} sentence: {' '.join(words)}"
    return Example(prompt, str(shown in real))


def pruned_tree_parse(tree: Tree, rng: Random, height: int) -> Example:
    """Parse a sentence, to the pruning height."""
    return Example(f"pruned tree parse: {' '.join(tree.words())}", str(prune(tree, height)))
