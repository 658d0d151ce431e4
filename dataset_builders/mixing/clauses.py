"""A parsed sentence as a simple clause, with the little grammar that rewriting it takes."""

from collections.abc import Iterable
from dataclasses import dataclass

from syntax_trees import Tree, Word

Words = list[str]

FRONTED = ("PP", "SBAR", "ADVP")
FORMS_OF_BE = ("am", "is", "are", "was", "were", "be", "been")

_OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_CASE = {after: before for before, after in _OBJECT_CASE.items()}
_PLURAL = frozenset("we us they them you these those both many".split())
_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "n't": "not", "ca": "can", "wo": "will"}
_AUXILIARIES = frozenset((*FORMS_OF_BE, "being", "have", "has", "had", "do", "does", "did"))


def words(nodes: Iterable[Tree]) -> Words:
    return [word for node in nodes for word in node.words()]


def text(node: Tree) -> str:
    return " ".join(node.words()).lower()


def labels(nodes: Iterable[Tree]) -> list[str]:
    return [node.label for node in nodes]


def as_object(phrase: Tree) -> Words:
    return [_OBJECT_CASE[text(phrase)]] if text(phrase) in _OBJECT_CASE else phrase.words()


def as_subject(phrase: Tree) -> Words:
    return [_SUBJECT_CASE[text(phrase)]] if text(phrase) in _SUBJECT_CASE else phrase.words()


def is_pronoun(phrase: Tree) -> bool:
    return phrase.tags() in (["PRP"], ["EX"], ["DT"])


def is_plural(phrase: Tree) -> bool:
    while "CC" not in labels(phrase.children) and phrase.children[0].label == "NP" and not phrase.children[0].is_tag:
        if phrase.children[0].tags()[-1] == "POS":
            break
        phrase = phrase.children[0]
    return "CC" in labels(phrase.children) or phrase.tags()[-1] in ("NNS", "NNPS") or text(phrase) in _PLURAL


def agree(phrase: Tree, first: str, singular: str, plural: str) -> str:
    return first if text(phrase) in ("i", "me") else plural if is_plural(phrase) else singular


def form_of_be(phrase: Tree, past: bool) -> str:
    return agree(phrase, "was", "was", "were") if past else agree(phrase, "am", "is", "are")


def without_capital(tree: Tree) -> Tree:
    """The sentence with its first word as it would be written further in."""
    first = next(node for node, _ in tree.walk() if node.is_tag)
    word = first.children[0]
    if first.label.startswith("NNP") or word.label == "I" or not word.label.istitle():
        return tree
    return tree.fold(
        lambda node, parts: Word(node.label.lower()) if node is word else Tree(node.label, parts) if parts else node
    )


@dataclass(frozen=True)
class Clause:
    """`front subject helpers verb rest`. A command has no subject, and `helpers` are auxiliaries and adverbs."""

    front: tuple[Tree, ...]
    subject: Tree | None
    helpers: Words
    verb: Tree
    rest: tuple[Tree, ...]

    @property
    def verb_word(self) -> str:
        word = text(self.verb)
        return "is" if word == "'s" else _FULL_FORMS.get(word, word)

    @property
    def predicate(self) -> Words:
        return [*self.helpers, self.verb_word, *words(self.rest)]


def _helper(node: Tree, phrase: Tree) -> str | None:
    """The full form of an auxiliary or adverb before the verb phrase `phrase`."""
    word = text(node)
    if word == "'s":
        return "is" if phrase.children[0].label == "VBG" else None
    word = _FULL_FORMS.get(word, word)
    return word if word.isalpha() and (node.label in ("MD", "RB", "ADVP") or word in _AUXILIARIES) else None


def read_clause(tree: Tree) -> Clause | None:
    """The main clause of a statement or command, without its final punctuation."""
    top = tree.children[0]
    parts = [node for node in top.children if node.label != "."]
    if top.label != "S" or "?" in tree.words() or labels(parts)[-1:] != ["VP"]:
        return None
    phrase, helpers = parts.pop(), []
    subject = parts.pop() if labels(parts)[-1:] == ["NP"] else None
    if labels(parts) not in ([], *([label, *comma] for label in FRONTED for comma in ([], [","]))):
        return None
    while len(phrase.children) > 1 and phrase.children[-1].label == "VP":
        *before, phrase = phrase.children
        helpers += [_helper(node, phrase) for node in before]
    verb, *rest = (Tree("RB", [Word("not")]) if text(node) in ("n't", "n’t") else node for node in phrase.children)
    if None in helpers or not verb.label.startswith("VB") or "CC" in labels(rest):
        return None
    if subject is None and (helpers or verb.label != "VB" or text(verb) == "let"):
        return None
    return Clause(tuple(parts), subject, list(filter(None, helpers)), verb, tuple(rest))
