"""Score a sentence's candidates, and choose among them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from scpg.paraphrasing.asking import Shape
from scpg.paraphrasing.checks import overlap
from scpg.paraphrasing.results import Flag, Paraphrase
from syntax_parsers import Parse
from syntax_trees import ROOT, DependencyTree, Tree, template
from syntax_trees.edit_distance import edit_distances
from syntax_trees.outlines import outline


class Weights(NamedTuple):
    """What one unit of each figure is worth, beside the model's log probability for each token."""

    ted: float
    outline: float
    meaning: float
    flag: float


# Tuned on the benchmarks' validation rows, and on `benchmarks/everyday/tuning.tsv`.
FOR_TEMPLATES = Weights(ted=0.12, outline=0, meaning=0.15, flag=0.1)
FOR_EXEMPLARS = Weights(ted=0.02, outline=0.08, meaning=1.5, flag=1)
FOR_CHOSEN_SHAPES = Weights(ted=0, outline=0.05, meaning=1, flag=1)
CONSENSUS, NOVELTY = 0.5, 0.8
# The model is sure of a sentence in a shape that it was given, however seldom anyone would choose that shape.
NAMED_SHAPE_COST = 0.8


def _arcs(tree: DependencyTree) -> Tree:
    """The tree of the relations, in which `*` stands for the head among its dependents."""
    below = defaultdict[int, list[tuple[int, Tree]]](list)
    for _, word in sorted(zip(tree.depths(), range(1, len(tree) + 1), strict=True), reverse=True):
        parts = (part for _, part in sorted([*below[word], (word, Tree("*"))], key=lambda entry: entry[0]))
        node = Tree(tree.relations[word - 1].partition(":")[0], parts if below[word] else ())
        below[tree.heads[word - 1]].append((word, node))
    return Tree(ROOT, [node for _, node in below[0]])


@dataclass(frozen=True)
class Aim:
    """A shape, with what candidates are measured against. Without ranking that is nothing."""

    shape: Shape
    weights: Weights
    template: Tree | None = None
    height: int | None = None
    outline: Tree | None = None

    def tree_of(self, parse: Parse) -> Tree:
        is_conllu = isinstance(self.shape.form, DependencyTree)
        return _arcs(parse.dependencies) if is_conllu else template(parse.tree, self.height)


def aim_at(shape: Shape, exemplar: Parse | None, height: int, is_chosen: bool) -> Aim:
    if isinstance(shape.form, DependencyTree):
        return Aim(shape, FOR_TEMPLATES, _arcs(shape.form))
    if isinstance(shape.form, Tree):
        tree = shape.form if shape.form.label == ROOT else Tree(ROOT, [shape.form])
        height = height if tree.words() else tree.depth()
        return Aim(shape, FOR_TEMPLATES, template(tree, height), height)
    weights = FOR_CHOSEN_SHAPES if is_chosen else FOR_EXEMPLARS
    if exemplar is None:
        return Aim(shape, weights, None, height)
    return Aim(shape, weights, template(exemplar.tree, height), height, outline(exemplar.tree))


@dataclass
class Draft:
    """A candidate. Until it is parsed, its score is the best that it could have."""

    plain: str
    text: str
    aim: Aim
    log_probability: float
    meaning: float
    flags: list[Flag]
    bonus: float = 0
    parse: Parse | None = None
    ted: int = 0
    outline_ted: int = 0

    @property
    def score(self) -> float:
        weights = self.aim.weights
        losses = weights.ted * self.ted + weights.outline * self.outline_ted + weights.flag * len(self.flags)
        return self.log_probability - weights.meaning * (1 - self.meaning) - losses + self.bonus

    def result(self, is_ranked: bool) -> Paraphrase:
        score, ted = (self.score, self.ted) if is_ranked else (self.log_probability, None)
        tree = self.aim.template or (self.parse and self.aim.tree_of(self.parse)) or ""
        flags = tuple(self.flags)
        return Paraphrase(
            self.text, score, self.log_probability, ted, self.meaning, flags, self.aim.shape.label, str(tree)
        )


def measure(drafts: Sequence[Draft], parses: Sequence[Parse]) -> None:
    """Give each draft its parse, and its distances from its aim."""
    asked: list[tuple[Draft, str, Tree, Tree]] = []
    for draft, parse in zip(drafts, parses, strict=True):
        draft.parse = parse
        if draft.aim.template:
            asked.append((draft, "ted", draft.aim.tree_of(parse), draft.aim.template))
        if draft.aim.outline:
            asked.append((draft, "outline_ted", outline(parse.tree), draft.aim.outline))
    if asked:
        owners, names, found, wanted = zip(*asked, strict=True)
        for draft, name, distance in zip(owners, names, edit_distances(found, wanted).tolist(), strict=True):
            setattr(draft, name, distance)


def add_consensus(source: str, drafts: Sequence[Draft]) -> None:
    """Favour what many candidates say and the source does not, and the shapes that the model chose itself."""
    texts = list(dict.fromkeys(draft.plain for draft in drafts))
    for draft in drafts:
        agreement = fmean([overlap(draft.plain, text) for text in texts if text != draft.plain] or [0])
        draft.bonus = CONSENSUS * agreement - NOVELTY * overlap(draft.plain, source)
        if draft.aim.shape.label:
            draft.bonus -= NAMED_SHAPE_COST


def in_turns(drafts: Iterable[Draft], n: int, group: Callable[[Draft], Hashable]) -> list[Draft]:
    """Of drafts that come best first, `n` distinct ones: each group's best, then each one's second, and so on."""
    seen, counts, turns = set[str](), defaultdict[Hashable, int](int), []
    for at, draft in enumerate(drafts):
        if draft.text not in seen:
            seen.add(draft.text)
            turns.append((counts[group(draft)], at, draft))
            counts[group(draft)] += 1
    return [draft for _, _, draft in sorted(sorted(turns, key=lambda turn: turn[:2])[:n], key=lambda turn: turn[1])]
