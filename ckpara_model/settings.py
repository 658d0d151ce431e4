"""The `ckpara` section of a recipe."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from model_kit.settings import Settings, TrainingSettings
from syntax_parsers import MAX_WORDS

AUTOENCODER, BAG = "autoencoder", "bag"
FROM_THE_BASE = (
    "max_words vocabulary_size min_count vectors vector_size treebank relation_size separation knowledge_epochs"
    " text_encoder encoder_corpus encoder_examples text_size syntax_size syntax_layers hidden_size copying".split()
)
"""The settings that a `base_model` has fixed already."""


class SentenceSource(Settings):
    """Corpora whose sentences are learnt one by one, as often as they occur."""

    files: tuple[str, ...] = Field(min_length=1)
    credit: str = ""
    pretokenized: bool = False
    test_share: float = Field(0, ge=0, lt=1)
    """The share of the pairs that is held out, always the same ones, and scored."""


class CKParaSettings(TrainingSettings):
    base_model: str = ""
    """`ckpara` for the shipped model, or a folder or Hub id. It brings its vocabulary, sizes and knowledge."""
    corpora: tuple[SentenceSource, ...] = ()
    """In place of a built dataset."""
    credits: tuple[str, ...] = ()
    """For the card: who made the treebank, the text and the vectors, and their terms."""
    max_words: int = Field(60, gt=0, le=MAX_WORDS)
    """Of a template. A longer training sentence is left out and counted."""
    vocabulary_size: int = Field(20_000, gt=0)
    min_count: int = Field(2, gt=0)
    """In how many different sentences a word of the vocabulary occurs, at least."""
    vectors: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A GloVe or word2vec file, or a Hub model whose input embeddings are used."""
    vector_size: int = Field(300, gt=0)
    """Longer vectors are cut to their principal components."""

    treebank: tuple[str, ...] = ()
    """CoNLL-U files that the knowledge learns from. By default it learns from the training sentences' parses."""
    treebank_test: tuple[str, ...] = ()
    relation_size: int = Field(64, gt=0)
    separation: float = Field(0.1, ge=0)
    knowledge_epochs: float = Field(4, gt=0)

    text_encoder: str = AUTOENCODER
    """`autoencoder`, `bag`, or the name of a Hub encoder."""
    encoder_corpus: tuple[str, ...] = ()
    """Text that the auto-encoder learns from. By default it is the training sentences, as in +SemEnc."""
    encoder_examples: int = Field(100_000, gt=0)
    text_size: int = Field(300, ge=4)

    syntax_size: int = Field(300, ge=4)
    syntax_layers: int = Field(2, gt=0)
    hidden_size: int = Field(300, gt=0)
    copying: bool = False

    word_dropout: float = Field(0.4, ge=0, lt=1)
    stray_share: float = Field(0, ge=0, le=1)
    """The share of a similar sentence's other words that join the source, so that the model learns to leave some."""
    common_share: float = Field(0, ge=0, le=1)
    """A word that is in a smaller share of the sentences is dropped and added less often, and so is trusted."""
    syntax_weight: float = Field(0.2, ge=0)
    depth_weights: bool = True
    gumbel_temperature: float = Field(1, gt=0)

    optimizer: Literal["adamw", "muon"] = "muon"
    learning_rate: float = Field(0.02, gt=0)
    """With `muon` it is relative to the size of each matrix."""
    weight_decay: float = Field(0, ge=0)
    dropout: float = Field(0, ge=0, lt=1)
    epochs: float = Field(4, gt=0)
    max_examples: int | None = Field(None, gt=0)
    batch_words: int = Field(4096, gt=0)
    sampled_rows: int = Field(512, ge=0)
    """The softmax sees the batch's words and about twice this many others. With 0 it sees all."""

    beams: int = Field(1, gt=0)
    scored_rows: int = Field(1000, gt=0)
    save_as: Literal["whole", "int8"] = "whole"
    """`int8` is a quarter of the size, but only this package can load it."""
    sweep: dict[str, tuple[float, ...]] = {}
    """For each of these settings and each of its values, one more model is trained and scored."""

    @field_validator("treebank", "treebank_test", "encoder_corpus", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.text_encoder == BAG and not self.copying:
            raise ValueError("text_encoder: bag is a part of the copy mechanism; set copying: true")
        self.swept()
        return self

    def swept(self) -> dict[str, Self]:
        """The settings of each model of the sweep, by name."""
        fields: dict[str, Any] = self.model_dump() | {"sweep": {}}
        changes = ((name, value) for name, values in self.sweep.items() for value in values)
        return {f"{name}-{value:g}": self.model_validate(fields | {name: value}) for name, value in changes}

    def for_training(self) -> dict[str, Any]:
        return self.model_dump(
            mode="json", exclude={"beams", "scored_rows", "save_as", "sweep", "credits", "checkpoint_steps"}
        )
