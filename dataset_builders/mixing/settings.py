"""One entry of a recipe's `scpg.mix`."""

from typing import Literal

from pydantic import Field

from model_kit.settings import Settings


class PromptShares(Settings):
    """How rows become prompts in the `compact` format."""

    free_share: float = Field(0.05, ge=0, le=1)
    """The share of the prompts that give no shape, and so leave it to the model."""
    exemplar_share: float = Field(0.2, ge=0, le=1)
    """The share of the others that give the exemplar as a sentence. The rest give a template."""
    mined_template_share: float = Field(0.35, ge=0, le=1)
    """The share of the templates that are the exemplar's, and not the target's own."""
    other_height_share: float = Field(0.2, ge=0, le=1)
    """The share of the templates that are cut at a random height."""
    odd_word_share: float = Field(0.05, ge=0, le=1)
    """The share of the pairs in which a noun gives way to a made-up name, a URL or the like."""


class Ingredient(Settings):
    files: tuple[str, ...] = Field(min_length=1)
    """Corpora inside the folder of `--data`, or `everyday` for the package's own."""
    credit: str = ""
    benchmark: str | None = None
    """A corpus whose validation and test pairs must not be learnt, in either direction."""
    kind: Literal["pairs", "rewrites", "rebuilt"] = "pairs"
    """Their pairs, in both directions; their sentences rewritten by rule; or their sentences from scrambled words."""
    examples: int = Field(gt=0)
    """How many are drawn. No row comes again before all have come."""
    exemplars: Literal["nearest", "alike"] = "nearest"
    """The sentence with the nearest tree, or any sentence of the same construction."""
    shares: PromptShares | None = None
    """In place of the section's own."""
    parser: str = "builtin"
    pretokenized: bool = False
    lower_case: bool = False
    """Whether the parser sees lower-cased words, as it did for the benchmarks' templates."""
    max_words: int = Field(20, gt=0)
    """Of a target. A source may have half as many more."""
    max_growth: int = Field(5, ge=0)
    """How many words a target may have more than its source. Adding many teaches the model to invent."""
    max_jaccard: float = Field(0.8, gt=0, le=1)
    """The highest Jaccard index of a pair's words. Near copies teach little."""
