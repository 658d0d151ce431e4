"""Give the model a sentence in the style that it knows, and give its output the style of the source."""

import re
from collections import Counter

_WORD = re.compile(r"[^\W\d_]+")
_END = re.compile(r"(?<![.?!…:;,])[.?!…:;,]*\Z")
_ABBREVIATED = re.compile(r"(?:\b[a-z]\.[a-z]|\b(?:etc|inc|ltd|jr|sr|st))\Z", re.IGNORECASE)
_INVERTED = r"(?:is|are|am|was|were|does|did)(?:n't)?"
_AUXILIARY = rf"(?:{_INVERTED}|(?:do|has|have|can|could|will|would|should|shall|may)(?:n?'t)?)"
_SUBJECT = r"(?:i|you|we|they|he|she|it|there|the|this|that|my|your|our|any\w*|some\w*)"
_ASKS = re.compile(
    rf"""(?: (?:wh(?:at|ere|en|y)|how)(?:'s|'re|'d|s) | who | what\ \w+ed
           | (?:whe(?:re|n)|why)\ {_AUXILIARY}
           | (?:what|which|whose|how)(?:\ (?!{_SUBJECT}\b|an?\b|to\b)\w+){{0,3}}\ {_AUXILIARY}
           | {_INVERTED} | (?:do|have|don't)\ (?:i|you|we|they) | (?!do|have){_AUXILIARY}\ {_SUBJECT}
        )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def _curly(text: str, source: str) -> str:
    if "’" in source:
        text = re.sub(r"(?<![\w.,?!])'(?=\w)", "‘" if "‘" in source else "’", text).replace("'", "’")
    if "“" in source:
        text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    return text


class Styled:
    """`text` has a capital, straight quotes, single spaces and one mark at its end."""

    def __init__(self, source: str) -> None:
        self.source, plain = source, " ".join(source.translate(_STRAIGHT).split())
        words = _WORD.findall(plain)
        self.is_upper, self.is_lower = plain.isupper() and len(words) > 1, plain.islower()
        self.starts_lower = bool(words) and words[0].islower() and plain.startswith(words[0])
        # The first word's capital says nothing, unless it has more of them.
        self.spellings = {word.lower(): word for at, word in enumerate(words) if at or not word.istitle()}
        self.counts = Counter(words)
        plain = re.sub(r"\bi\b(?!\.e)", "I", plain.lower() if self.is_upper else plain)
        if self.is_upper or self.starts_lower:
            plain = plain[:1].upper() + plain[1:]
        start = len(plain) if plain[-2:-1] in tuple(".?!") and plain[-1] in "\"')" else None
        self.has_no_stop = start is None and plain[-1:] in "\"')"
        if start is None:
            start = next(_END.finditer(plain)).start()
            start += bool(re.match(r"\.[^.]", plain[start:]) and _ABBREVIATED.search(plain[:start]))
        self.end = plain[start:].strip()
        asks = "?" in self.end or (not self.end and _ASKS.match(plain))
        self.mark = "?" if asks else "!" if "!" in self.end else "."
        self.text = plain if start == len(plain) and plain[-1:] in "\"')" else plain[:start].rstrip() + self.mark

    def _respelt(self, output: str) -> str:
        """A word takes the source's spelling only if the output is short of it, so "who" stays beside "WHO"."""
        missing, first = self.counts - Counter(_WORD.findall(output)), _WORD.search(output)

        def spelt(match: re.Match[str]) -> str:
            word, spelling = match[0], self.spellings.get(match[0].lower(), "")
            is_first = (
                first is not None and match.start() == first.start() and not re.search(r"\d", output[: first.start()])
            )
            if word == "I" or (word in self.counts and not is_first):
                return word
            if missing[spelling] > 0 and not (is_first and spelling.islower()):
                missing[spelling] -= 1
                return spelling
            return word.lower() if is_first and self.starts_lower and word not in self.counts else word

        return _WORD.sub(spelt, output)

    def restore(self, output: str) -> str:
        if self.text.endswith(self.mark) and (output.endswith(self.mark) or (not self.end and output.endswith("."))):
            output = output[:-1] + self.end
        elif self.has_no_stop:
            output = output.removesuffix(".")
        output = self._respelt(output)
        return _curly(output.upper() if self.is_upper else output.lower() if self.is_lower else output, self.source)
