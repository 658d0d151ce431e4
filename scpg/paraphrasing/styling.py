"""Give the model a sentence in the style that it knows, and give its output the style of the source."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_END = re.compile(r"(?<![.?!…:;,])[.?!…:;,]*\Z")
_ASKS = re.compile(
    r"(?:wh(?:at|o|en|ere|y|ich|ose)|how|is|are|am|was|were|does|did|can|could|will|would|should|do (?:you|i|we))\b"
    r"(?! an? )",
    re.IGNORECASE,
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
        self.known = set(words)
        plain = re.sub(r"\bi\b(?!\.e)", "I", plain.lower() if self.is_upper else plain)
        if self.is_upper or self.starts_lower:
            plain = plain[:1].upper() + plain[1:]
        start = len(plain) if plain[-2:-1] in tuple(".?!") and plain[-1] in "\"')" else None
        if start is None:
            start = next(_END.finditer(plain)).start()
        self.end = plain[start:].strip()
        asks = "?" in self.end or (not self.end and _ASKS.match(plain))
        self.mark = "?" if asks else "!" if "!" in self.end else "."
        self.text = plain if start == len(plain) and plain[-1:] in "\"')" else plain[:start].rstrip() + self.mark

    def _respelt(self, match: re.Match[str]) -> str:
        word, spelling = match[0], self.spellings.get(match[0].lower())
        if match.start():
            return spelling if spelling and word not in self.known and word != "I" else word
        if spelling and not spelling.islower():
            return spelling
        return word.lower() if self.starts_lower and word != "I" else word

    def restore(self, output: str) -> str:
        if self.text.endswith(self.mark) and (output.endswith(self.mark) or (not self.end and output.endswith("."))):
            output = output[:-1] + self.end
        output = _WORD.sub(self._respelt, output)
        return _curly(output.upper() if self.is_upper else output.lower() if self.is_lower else output, self.source)
