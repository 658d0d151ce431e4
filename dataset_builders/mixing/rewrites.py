"""Paraphrases made by rule: the same words in another construction.

Pair corpora seldom change a sentence's construction and nothing else, which is what users ask for most.
Each rule yields the rewritings of a clause that it can make, without final punctuation unless it is a question.
"""

from collections.abc import Callable, Iterator
from random import Random

from dataset_builders.mixing.clauses import (
    FORMS_OF_BE,
    FRONTED,
    Clause,
    Words,
    agree,
    as_object,
    as_subject,
    form_of_be,
    is_plural,
    is_pronoun,
    labels,
    read_clause,
    text,
    without_capital,
    words,
)
from dataset_builders.mixing.verbs import Verbs
from syntax_trees import Tree

_NO_PASSIVE = frozenset("have get become want mean cost lack weigh seem remain let feel look wish go come stay".split())
_MODALS = frozenset("will would can could shall should may might must".split())
_CONJUNCTIONS = frozenset("if when because after before while although though unless since once until whenever".split())
_MOVABLE = frozenset("in on at after before during since despite without under within until".split())
_TIMES = frozenset("yesterday today tomorrow tonight now soon later sometimes recently again".split())
_REPORTING = frozenset("say think believe guess suppose hope explain add know admit".split())
_ASKING = frozenset("see ask know wonder check".split())
_PLACES = frozenset("in on at under near behind inside outside".split())
_LONG_PHRASE = 8
_GIVING = frozenset("give send show offer bring tell sell lend hand teach owe pay write".split())
_REQUESTS = (
    "can you {} ?,could you {} ?,would you {} ?,will you {} ?,could you please {} ?,can you {} _ please ?,please {},"
    "{} _ please,I want you to {},I need you to {},I 'd like you to {},you should {},you need to {},why do n't you {} ?"
).split(",")


def passive(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    verb, helpers = verbs.find(clause.verb), clause.helpers
    if not (verb and clause.subject and labels(clause.rest[:1]) == ["NP"]) or verb.base in _NO_PASSIVE:
        return
    patient, *rest = clause.rest
    if text(patient).endswith(("self", "selves")) or text(patient).split()[-1] in _TIMES:
        return
    if {"S", "NP", ",", ":"} & set(labels(rest)) or "," in patient.words() or len(patient.words()) > _LONG_PHRASE:
        return
    first, adverbs = (helpers[0] if helpers else ""), helpers[1:]
    if any(word in (*FORMS_OF_BE, "have", "being") for word in adverbs):
        return
    if not first or first in ("do", "does", "did"):
        chain = [form_of_be(patient, clause.verb.label == "VBD" or first == "did"), *adverbs]
    elif first in _MODALS:
        chain = [*helpers, "be"]
    elif first in ("have", "has", "had"):
        chain = [first if first == "had" else agree(patient, "have", "has", "have"), *adverbs, "been"]
    else:
        return
    start = [*words(clause.front), *as_subject(patient), *chain, verb.participle]
    agent = ["by", *as_object(clause.subject)]
    yield [*start, *words(rest), *agent] if len(words(rest)) <= 3 else [*start, *agent, *words(rest)]


def active(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    verb = verbs.find(clause.verb)
    agents = [node for node in clause.rest if labels(node.children) == ["IN", "NP"] and text(node.children[0]) == "by"]
    if not (verb and clause.subject and agents and clause.helpers and clause.verb.label == "VBN"):
        return
    agent, (*before, last) = agents[0].children[1], clause.helpers
    if "CD" in agent.tags() or "CC" in agent.tags():  # "by 1 May", or a wrong parse
        return
    if last in ("was", "were") and not before:
        chain = [verb.past]
    elif last in ("am", "is", "are") and not before:
        chain = [agree(agent, verb.base, verb.third, verb.base)]
    elif last == "be":
        chain = [*before, verb.base]
    elif last == "been" and before in (["has"], ["have"]):
        chain = [agree(agent, "have", "has", "have"), verb.participle]
    else:
        return
    rest = words(node for node in clause.rest if node is not agents[0])
    yield [*words(clause.front), *as_subject(agent), *chain, *as_object(clause.subject), *rest]


def _can_lead(node: Tree) -> bool:
    first, last = text(node).split()[0], text(node).split()[-1]
    openers = {"SBAR": _CONJUNCTIONS, "PP": _MOVABLE}.get(node.label, ())
    return (first in openers and first != last) or (node.label in ("NP", "ADVP") and text(node) in _TIMES)


def moved_adverbial(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    start = [*words(filter(None, [clause.subject])), *clause.helpers, clause.verb_word]
    if clause.front:
        if clause.front[0].label in FRONTED[:2] or _can_lead(clause.front[0]):
            yield [*start, *words(clause.rest), *clause.front[0].words()]
    elif clause.rest and _can_lead(last := clause.rest[-1]):
        rest = [node for node in clause.rest[:-1] if node.label != ","]
        if rest or (last.label != "PP" and clause.verb_word not in (*FORMS_OF_BE, *_ASKING)):
            yield [*last.words(), ",", *start, *words(rest)]


def cleft(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    subject = clause.subject
    if not subject or clause.front or clause.verb_word in FORMS_OF_BE or text(subject) in ("it", "there", "that"):
        return
    be = "was" if clause.verb.label == "VBD" or clause.helpers[:1] in (["was"], ["were"], ["did"], ["had"]) else "is"
    person = subject.tags()[-1] in ("PRP", "NNP")
    if not is_pronoun(subject):
        yield ["it", be, *subject.words(), "who" if person else "that", *clause.predicate]
    if person and not is_plural(subject) and (be == "was" or text(subject) != "i"):
        yield [*subject.words(), form_of_be(subject, be == "was"), "the", "one", "who", *clause.predicate]
    start = [*subject.words(), *clause.helpers, clause.verb_word]
    if labels(clause.rest[:1]) == ["NP"] and not is_pronoun(clause.rest[0]) and "S" not in labels(clause.rest):
        focus, rest = clause.rest[0].words(), words(clause.rest[1:])
        yield ["it", be, *focus, "that", *start, *rest]
        if clause.rest[0].tags()[-1] != "NNP":
            yield ["what", *start, *rest, be, *focus]
    if len(clause.rest) > 1 and _can_lead(clause.rest[-1]) and text(clause.rest[-1]).split()[0] != "if":
        yield ["it", be, *clause.rest[-1].words(), "that", *start, *words(clause.rest[:-1])]


def question(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    if not clause.subject:
        return
    subject, front = clause.subject.words(), words(clause.front)
    if clause.helpers or clause.verb_word in FORMS_OF_BE:
        yield [*front, clause.predicate[0], *subject, *clause.predicate[1:], "?"]
    elif (verb := verbs.find(clause.verb)) and (
        do := {"VBD": "did", "VBZ": "does", "VBP": "do"}.get(clause.verb.label)
    ):
        yield [*front, do, *subject, verb.base, *words(clause.rest), "?"]


def request(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    if not clause.subject and not clause.front and "please" not in clause.predicate:
        for frame in _REQUESTS:
            before, after = frame.replace("_", ",").split("{}")
            yield [*before.split(), *clause.predicate, *after.split()]


def trailing_report(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    verb = verbs.find(clause.verb)
    if clause.subject and verb and verb.base in _REPORTING and not clause.helpers and labels(clause.rest) == ["SBAR"]:
        *opener, reported = clause.rest[0].children
        if reported.label == "S" and words(opener) in ([], ["that"]) and not clause.front:
            yield [*reported.words(), ",", *clause.subject.words(), clause.verb_word]


def shifted_object(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    """`give her the book` and `turn off the light`, with the two parts after the verb in the other order."""
    verb, kinds = verbs.find(clause.verb), labels(clause.rest[:2])
    start = [*words(clause.front), *words(filter(None, [clause.subject])), *clause.helpers, clause.verb_word]
    if kinds == ["NP", "NP"] and verb and verb.base in _GIVING:
        yield [*start, *clause.rest[1].words(), "to", *clause.rest[0].words(), *words(clause.rest[2:])]
    elif (
        sorted(kinds) == ["NP", "PRT"]
        and not is_pronoun(moved := clause.rest[kinds.index("NP")])
        and len(moved.words()) < 5
    ):
        yield [*start, *words(clause.rest[1::-1]), *words(clause.rest[2:])]


def dummy_subject(clause: Clause, verbs: Verbs) -> Iterator[Words]:
    """`it is hard to say` and `there is a cat in the box`, with the real subject first."""
    if not clause.subject or clause.verb_word not in FORMS_OF_BE:
        return
    rest = clause.rest[0].children if len(clause.rest) == 1 else clause.rest
    chain, kinds = [*clause.helpers, clause.verb_word], labels(rest)
    if (
        text(clause.subject) == "it"
        and kinds in (["ADJP", "S"], ["ADJP", "SBAR"])
        and text(rest[1]).startswith(("to ", "that "))
    ):
        yield [*words(clause.front), *rest[1].words(), *chain, *rest[0].words()]
    elif text(clause.subject) == "there" and kinds == ["NP", "PP"] and text(rest[1]).split()[0] in _PLACES:
        yield [*words(clause.front), *rest[0].words(), *chain, *rest[1].words()]


def possessive(tree: Tree) -> Iterator[Words]:
    """`the king 's men` as `the men of the king`."""
    for node, _ in tree.walk():
        if node.label == "NP" and len(node.children) > 1 and node.children[0].tags()[-1:] == ["POS"]:
            owner, *owned = node.children
            swapped = ["the", *words(owned), "of", *owner.words()[:-1]]
            yield tree.fold(
                lambda at, parts, node=node, swapped=swapped: (  # type: ignore[misc]
                    swapped if at is node else [word for part in parts for word in part] or [at.label]
                )
            )


# Common constructions weigh less, so that the rare ones get their turn.
RULES: dict[Callable[[Clause, Verbs], Iterator[Words]], float] = {
    passive: 6,
    active: 20,
    moved_adverbial: 6,
    cleft: 1,
    question: 0.5,
    request: 3,
    trailing_report: 6,
    shifted_object: 10,
    dummy_subject: 10,
}
_POSSESSIVE_WEIGHT = 4


def rewrite(tree: Tree, verbs: Verbs, rng: Random) -> list[tuple[Words, float]]:
    """One rewriting by each rule that applies, with the rule's weight. Lower-case text stays lower-case."""
    is_lower = " ".join(tree.words()).islower()
    tree = without_capital(tree)
    clause = read_clause(tree)
    found = [(list(rule(clause, verbs)), weight) for rule, weight in RULES.items()] if clause else []
    end = words(node for node in tree.children[0].children[-1:] if node.label == ".")
    chosen = [(rng.choice(options), weight) for options, weight in found if options]
    chosen = [(new if new[-1] == "?" else new + end, weight) for new, weight in chosen]
    chosen += [(new, _POSSESSIVE_WEIGHT) for new in possessive(tree)][:1]
    return [([word.lower() for word in new] if is_lower else capitalized(new), weight) for new, weight in chosen]


def capitalized(sentence: Words) -> Words:
    first, *rest = ("I" if word == "i" else word for word in sentence)
    return [first[0].upper() + first[1:], *rest]
