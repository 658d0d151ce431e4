"""A sentence's construction: what "a passive" or "a cleft" has, whatever its tense, adverbs and noun phrases."""

from syntax_trees.tree import ROOT, Tree

FINITE_VERB = "V"

_CLAUSES = frozenset("S SQ SBARQ SINV FRAG".split())
_FINITE = frozenset("VBD VBZ VBP MD".split())
_PASSIVE_HELPERS = frozenset("am is are was were be been being 's 're 'm get gets got gotten getting".split())
_COMPLEMENTS = frozenset("NP ADJP S SBAR INTJ".split())
_ASIDES = frozenset("RB ADVP PRT `` ''".split())
_DUMMIES = {"it": "PRP", "there": "EX"}


def _first_word(node: Tree) -> str:
    return "".join(node.words()[:1]).lower().replace("’", "'")


def _verb_phrase(phrase: Tree, helper: str, is_cleft: bool) -> Tree:
    """`helper` is the verb before the phrase. Helpers give way to one verb, but for that of a passive."""
    first = next((node.label for node in phrase.children if node.label.startswith(("VB", "MD", "TO"))), "")
    verb = Tree(FINITE_VERB if first in _FINITE else "VB")
    while inner := [node for node in phrase.children if node.label == "VP" and not node.is_word]:
        helper = next((_first_word(node) for node in phrase.children if node.label.startswith("VB")), "")
        phrase = inner[0]
    is_passive = helper in _PASSIVE_HELPERS and any(node.label == "VBN" for node in phrase.children)
    labels: list[str] = []
    for node in phrase.children:
        if node.label in _COMPLEMENTS or (node.label == "PP" and _first_word(node) == "by" and is_passive):
            labels.append(node.label)
        if is_cleft and node.label in ("NP", "PP") and any(part.label == "SBAR" for part in node.children):
            labels.append("SBAR")
    rest = list(map(Tree, labels))
    return Tree("VP", [verb, Tree("VP", [Tree("VBN"), *rest])] if is_passive else [verb, *rest])


def _clause(clause: Tree) -> Tree:
    parts, helper, subject = [], "", ""
    for at, node in enumerate(clause.children):
        if node.is_word or (at and node.label in _ASIDES):
            continue
        if node.label == "VP":
            parts.append(_verb_phrase(node, helper, subject == "it"))
        elif node.label in _FINITE:
            parts.append(Tree(FINITE_VERB))
            helper = _first_word(node)
        elif node.label == "NP" and (subject := " ".join(node.words()).lower()) in _DUMMIES:
            parts.append(Tree("NP", [Tree(_DUMMIES[subject])]))
        else:
            parts.append(Tree(node.label))
    return Tree(clause.label, parts)


def outline(tree: Tree) -> Tree:
    """The main clause's parts and its verb's complements, without words.

    Every finite verb or modal is `V`. Of noun phrases only `it` and `there` show their tag.
    """
    tops = tree.children if tree.label == ROOT else (tree,)
    return Tree(ROOT, [_clause(top) if top.label in _CLAUSES else Tree(top.label) for top in tops if not top.is_word])
