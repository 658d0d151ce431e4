"""Any parser's accuracy on treebank sentences, given their words."""

from collections import Counter
from collections.abc import Sequence

from syntax_parsers.base import Parse
from syntax_parsers.builtin.examples import Example
from syntax_trees import phrase_spans


def accuracy(parses: Sequence[Parse], gold: Sequence[Example]) -> dict[str, float]:
    """Corpus-level percentages: tags, and bracket F1, UAS and LAS where `gold` has such trees.

    Punctuation counts everywhere, and relation subtypes are ignored.
    """
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for parse, example in zip(parses, gold, strict=True):
        found = parse.dependencies
        right["tags"] += sum(a == b for a, b in zip(found.tags, example.tags, strict=True))
        total["tags"] += len(found)
        if example.spans is not None:
            spans = phrase_spans(parse.tree)
            right["bracket_f1"] += 2 * (Counter(spans) & Counter(example.spans)).total()
            total["bracket_f1"] += len(spans) + len(example.spans)
        if example.heads is not None and example.relations is not None:
            for word, head in enumerate(example.heads):
                same_relation = found.relations[word].split(":")[0] == example.relations[word].split(":")[0]
                right["uas"] += found.heads[word] == head
                right["las"] += found.heads[word] == head and same_relation
                total.update(("uas", "las"))
    return {name: round(100 * right[name] / count, 2) for name, count in total.items() if count}
