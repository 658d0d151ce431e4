"""Turn a benchmark's lower-case tokens into text as people write it, and back.

T5 was pre-trained on such text, and needs fewer pieces for it. With all corpora in that one style, what
the model learns from lower-case questions also serves cased sentences.
"""

import math
from itertools import takewhile
from operator import itemgetter

from transformers import T5Tokenizer

from dsmt_t5.vocabulary import WORD_START, piece_scores
from syntax_parsers.words import join_words, split_words

_NAME_MARGIN = 1.5
_SENTENCE_ENDS = (".", "?", "!")


class Prose:
    def __init__(self, tokenizer: T5Tokenizer) -> None:
        """A name is a word that T5's own pieces, those before its sentinels, make far likelier with capitals."""
        scores = dict(takewhile(lambda entry: "<extra_id_" not in entry[0], piece_scores(tokenizer).items()))
        self.names = {"i": "I"}
        for piece, score in sorted(scores.items(), key=itemgetter(1)):
            word = piece.removeprefix(WORD_START)
            plain = max(scores.get(start + word.lower(), -math.inf) for start in (WORD_START, ""))
            if word != piece and len(word) > 2 and word.isalpha() and score > plain + _NAME_MARGIN:
                self.names[word.lower()] = word

    def write(self, tokens: str) -> str:
        """Words that are separated by spaces, as a sentence. Capitals are added only if it has none."""
        words = split_words(tokens, pretokenized=True)
        if tokens.islower():
            words = [self.names.get(word, word) for word in words]
            for at, word in enumerate(words):
                if not at or words[at - 1] in _SENTENCE_ENDS:
                    words[at] = word[0].upper() + word[1:] if word.isascii() else word
        return join_words(words)


def as_tokens(text: str, source: str) -> str:
    """A sentence in the style of the tokenised `source`, whose own tokens stay whole."""
    own = set(source.split())
    words: list[str] = []
    opened = False
    for chunk in (text.lower() if source.islower() else text).split():
        for word in [chunk] if chunk in own else split_words(chunk):
            if word == '"' and word not in own:
                words.append("''" if opened else "``")
                opened = not opened
            elif word.endswith(".") and len(word) > 1 and word not in own and word[:-1] in own:
                words += [word[:-1], "."]
            else:
                words.append(word)
    return " ".join(words)
