"""Treebank files as the parser's training examples."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from syntax_trees import DependencyTree, InputError, Span, Tree, load_conllu, load_treebank, normalize, phrase_spans

# Markup and the marks of speech transcripts are not part of the sentence.
MARKUP = frozenset({"CODE", "SU"})
# Labels that only some treebanks use would make the parser's style depend on the topic.
_LOCAL_LABELS = frozenset({"NML", "TITLE", "HEADING", "CAPTION", "CIT"})
_USUAL_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-"}


@dataclass(frozen=True)
class Example:
    """A sentence with either tree, or both."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    spans: tuple[Span, ...] | None = None
    heads: tuple[int, ...] | None = None
    relations: tuple[str, ...] | None = None

    def chains(self) -> dict[tuple[int, int], str]:
        """Each span's labels, innermost first."""
        chains: dict[tuple[int, int], str] = {}
        for label, start, end in self.spans or ():
            chains[start, end] = f"{chains[start, end]} {label}" if (start, end) in chains else label
        return chains


def from_tree(tree: Tree) -> Example:
    tags = tuple(_USUAL_TAGS.get(tag, tag) for tag in tree.tags())
    return Example(tuple(tree.words()), tags, tuple(phrase_spans(tree)))


def from_dependencies(tree: DependencyTree) -> Example:
    return Example(tree.tokens, tree.tags, heads=tree.heads, relations=tree.relations)


def _read(path: Path) -> list[Example]:
    if ".conll" in path.name:
        return [from_dependencies(tree) for tree in load_conllu(path)]
    trees = [normalize(tree, drop=MARKUP | {"EDITED"}, splice=_LOCAL_LABELS) for tree in load_treebank(path)]
    for number, tree in enumerate(trees, 1):
        if len(tree.tags()) != sum(not node.children for node, height in tree.walk() if height > 1):
            raise InputError(f"{path}, tree {number}: every leaf must be one word under a tag, like (NN cat)")
    return [from_tree(tree) for tree in trees]


def read_examples(folder: Path, patterns: Iterable[str], skip: Mapping[str, int], max_words: int) -> list[Example]:
    """Read the files that match. A sentence that has both kinds of tree becomes one example."""
    examples: dict[tuple[str, ...], Example] = {}
    for pattern in patterns:
        if not pattern or Path(pattern).is_absolute():
            raise InputError(f"the pattern {pattern!r} must be relative to the data folder")
        paths = sorted(path for path in folder.glob(pattern) if path.is_file())
        if not paths:
            raise InputError(f"no file in {folder} matches {pattern!r}; list the treebanks in the recipe")
        for path in paths:
            for example in _read(path)[skip.get(pattern, 0) :]:
                known = examples.setdefault(example.words, example)
                if known.spans is None:
                    known = replace(known, spans=example.spans)
                if known.heads is None:
                    known = replace(known, heads=example.heads, relations=example.relations)
                examples[example.words] = known
    return [example for words, example in examples.items() if 0 < len(words) <= max_words]


def _join(example: Example, at: int) -> Example | None:
    """Make one word of the hyphen at `at` and its neighbours, unless a tree separates them."""
    start, end = at - 1, at + 2

    def moved(fence: int) -> int:
        return fence if fence <= start else max(fence - 2, start + 1)

    spans, heads, relations = example.spans, example.heads, example.relations
    if spans is not None:
        outer = [span for span in spans if not (start <= span.start and span.end <= end and span.end - span.start < 3)]
        if any(start < fence < end for span in outer for fence in (span.start, span.end)):
            return None
        # A modifier such as "well - known" is a phrase only while it has several words.
        kept = [span for span in outer if (span.start, span.end) != (start, end) or span.label not in ("ADJP", "NX")]
        spans = tuple(Span(span.label, moved(span.start), moved(span.end)) for span in kept)
    if heads is not None and relations is not None:
        tops = [word for word in range(start, end) if not start < heads[word] <= end]
        if len(tops) != 1:
            return None
        order = [*range(start), tops[0], *range(end, len(heads))]
        heads, relations = tuple(moved(heads[word]) for word in order), tuple(relations[word] for word in order)
    tag = example.tags[at + 1] if example.tags[at + 1].startswith(("NN", "CD")) else "JJ"
    words = (*example.words[:start], "".join(example.words[start:end]), *example.words[end:])
    return Example(words, (*example.tags[:start], tag, *example.tags[end:]), spans, heads, relations)


def join_hyphens(example: Example) -> Example:
    """The treebanks split words at hyphens and the paraphrase corpora do not; the parser must know both."""
    for at in range(len(example.words) - 2, 0, -1):
        if example.words[at] == "-" and example.tags[at] == "HYPH" and at + 1 < len(example.words):
            example = _join(example, at) or example
    return example
