"""English verb forms: a table of irregular verbs, and rules whose results a corpus must confirm."""

from collections.abc import Iterable
from typing import NamedTuple

from syntax_trees import Tree

# Base, past and participle; a form that is left out repeats the one before it.
_IRREGULAR = """
bear,bore,borne beat,beat,beaten become,became,become begin,began,begun bend,bent bind,bound bite,bit,bitten
blow,blew,blown break,broke,broken bring,brought build,built buy,bought catch,caught choose,chose,chosen
come,came,come cost cut deal,dealt dig,dug do,did,done draw,drew,drawn drink,drank,drunk drive,drove,driven
eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found fly,flew,flown forbid,forbade,forbidden
forget,forgot,forgotten forgive,forgave,forgiven freeze,froze,frozen get,got give,gave,given go,went,gone
grow,grew,grown hang,hung have,had hear,heard hide,hid,hidden hit hold,held hurt keep,kept know,knew,known lay,laid
lead,led leave,left lend,lent let light,lit lose,lost make,made mean,meant meet,met overcome,overcame,overcome
pay,paid put quit read ride,rode,ridden ring,rang,rung rise,rose,risen run,ran,run say,said see,saw,seen seek,sought
sell,sold send,sent set shake,shook,shaken shoot,shot show,showed,shown shut sing,sang,sung sink,sank,sunk sit,sat
sleep,slept speak,spoke,spoken spend,spent split spread stand,stood steal,stole,stolen stick,stuck strike,struck
swear,swore,sworn sweep,swept swim,swam,swum take,took,taken teach,taught tear,tore,torn tell,told think,thought
throw,threw,thrown understand,understood upset wake,woke,woken wear,wore,worn win,won withdraw,withdrew,withdrawn
write,wrote,written
"""
_VOWELS = "aeiou"


class Verb(NamedTuple):
    base: str
    third: str
    past: str
    participle: str


def _third(base: str) -> str:
    if base.endswith("y") and base[-2] not in _VOWELS:
        return f"{base[:-1]}ies"
    return "has" if base == "have" else base + ("es" if base.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def _regular_pasts(base: str) -> list[str]:
    if base.endswith("y") and base[-2] not in _VOWELS:
        return [f"{base[:-1]}ied"]
    return [f"{base}d"] if base.endswith("e") else [f"{base}{base[-1]}ed", f"{base}ed"]


class Verbs:
    def __init__(self, trees: Iterable[Tree]) -> None:
        tagged = {pair for tree in trees for pair in zip(map(str.lower, tree.words()), tree.tags(), strict=True)}
        pasts = {word for word, tag in tagged if tag in ("VBD", "VBN")}
        verbs = {}
        for base in sorted(word for word, tag in tagged if tag in ("VB", "VBP") and len(word) > 2):
            if past := next((form for form in _regular_pasts(base) if form in pasts), None):
                verbs[base] = Verb(base, _third(base), past, past)
        for entry in _IRREGULAR.split():
            base, *forms = entry.split(",")
            verbs[base] = Verb(base, _third(base), *([*forms, *forms[-1:], base, base][:2]))
        self._by_form = {
            (form, tag): verb
            for verb in verbs.values()
            for form, tag in zip((verb.base, *verb), ("VBP", "VB", "VBZ", "VBD", "VBN"), strict=True)
        }

    def find(self, tagged: Tree) -> Verb | None:
        """The verb of a part-of-speech node, if it is known."""
        return self._by_form.get((tagged.children[0].label.lower(), tagged.label)) if tagged.is_tag else None
