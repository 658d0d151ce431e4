"""One sentence on its way through the model, and back into its user's style."""

import re
from collections.abc import Callable, Sequence

from scpg.paraphrasing.shield import Shield, fragile_spans, kept_spans
from scpg.paraphrasing.styling import Styled
from syntax_parsers import words_of


class Sentence:
    """`plain` is what the model reads. Tokenised text goes to it as it is, but for what it cannot write."""

    def __init__(
        self,
        text: str,
        pretokenized: bool,
        keep: Sequence[re.Pattern[str]],
        cannot_write: Callable[[str], bool],
        also_hidden: Sequence[str] | None = None,
    ) -> None:
        """With `also_hidden`, those words are hidden too, and every stand-in is a name."""
        words_of(text, pretokenized)
        self.text, self.pretokenized, self.keep, self.cannot_write = text, pretokenized, keep, cannot_write
        fragile = [span for span in fragile_spans(text) if not pretokenized or cannot_write(text[slice(*span)])]
        fragile += kept_spans(
            text, [re.compile(rf"\b{re.escape(word)}\b", re.IGNORECASE) for word in also_hidden or ()]
        )
        self.shield = Shield(text, fragile, kept_spans(text, keep), opaque=also_hidden is not None)
        self.styled = None if pretokenized else Styled(self.shield.text)
        self.plain = self.styled.text if self.styled else self.shield.text

    def hiding(self, words: Sequence[str]) -> "Sentence":
        return Sentence(self.text, self.pretokenized, self.keep, self.cannot_write, words)

    def restore(self, output: str) -> str:
        return self.shield.restore(self.styled.restore(output) if self.styled else output)
