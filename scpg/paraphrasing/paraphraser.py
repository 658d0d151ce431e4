"""The front door for people with real sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

from dsmt_t5.names import SCPG_MODEL
from model_kit.loading import model_key
from scpg.paraphrasing.asking import Options, Request, Several, check_text
from scpg.paraphrasing.choosing import Chooser, Task
from scpg.paraphrasing.layout import sentence_spans
from scpg.paraphrasing.loading import EngineName, folder_of, load_writer
from scpg.paraphrasing.results import Flag, Paraphrase
from scpg.paraphrasing.sentences import Sentence
from scpg.paraphrasing.shield import Span, fragile_spans, kept_spans
from scpg.paraphrasing.writers import Writer
from syntax_parsers import LazyParser, Parser
from syntax_trees import InputError

if TYPE_CHECKING:
    from datasets import Dataset

BATCH_ROWS, BATCH_CHARACTERS = 512, 40_000

Outcome = list[Paraphrase] | InputError


def _joined(text: str, spans: Sequence[Span], parts: Sequence[Paraphrase]) -> Paraphrase:
    """The text with each sentence in its place. Distances add up, and the other figures are means."""
    for (start, end), part in reversed(list(zip(spans, parts, strict=True))):
        text = text[:start] + part.text + text[end:]
    if not parts:
        return Paraphrase(text, 0.0, 0.0, flags=(Flag.COPY,))
    is_copy = all(Flag.COPY in part.flags for part in parts)
    return Paraphrase(
        text,
        fmean(part.score for part in parts),
        fmean(part.log_probability for part in parts),
        None if parts[0].ted is None else sum(part.ted or 0 for part in parts),
        fmean(part.meaning for part in parts),
        tuple(flag for flag in Flag if any(flag in part.flags for part in parts) and (flag != Flag.COPY or is_copy)),
        ", ".join(dict.fromkeys(part.shape for part in parts if part.shape)),
        " ".join(part.template for part in parts).strip(),
    )


def _outcome(text: str, spans: Sequence[Span], outcomes: Sequence[Outcome], drop_flagged: bool) -> Outcome:
    """The k-th result has each sentence's k-th, or its best if it has too few."""
    found = []
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            return outcome
        found.append(outcome)
    ranks = range(max(map(len, found), default=1))
    results = [_joined(text, spans, [own[rank if rank < len(own) else 0] for own in found]) for rank in ranks]
    results = [result for result in results if not (drop_flagged and result.flags)]
    return sorted(results, key=lambda result: -result.score)


class Paraphraser:
    """Say a sentence in the shape of an exemplar, a template or a named shape, or in shapes that are chosen for it."""

    def __init__(self, writer: Writer, parser: Parser, name: str = "") -> None:
        self.writer, self.parser, self.name = writer, parser, name

    @classmethod
    def from_pretrained(
        cls, model: str | Path = SCPG_MODEL, parser: str | Parser = "builtin", engine: EngineName = "auto"
    ) -> Self:
        """Load a shipped model, a folder or a Hub id. Without CUDA, `auto` takes CTranslate2 if it is installed."""
        ranker = LazyParser(parser) if isinstance(parser, str) else parser
        name = str(model.absolute()) if isinstance(model, Path) else model
        return cls(load_writer(name, engine, ranker), ranker, name)

    @property
    def signature(self) -> str:
        """Names the model, the engine and the parser. A model without a name is never taken for the same again."""
        model = model_key(self.name, folder_of(self.name)) if self.name else uuid4().hex
        return f"model:{model}|engine:{self.writer.engine_name}|parser:{self.parser.signature}"

    def _tasks(self, request: Request, options: Options) -> tuple[list[Span], list[Task]]:
        text, shapes = check_text(request.text, "the source"), request.shapes(options.pretokenized)
        keep, n = options.patterns(), options.n or len(shapes) or 1
        if options.pretokenized:
            spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
        else:
            whole = [span for span in fragile_spans(text) if text[span[0]].isascii()] + kept_spans(text, keep)
            spans = sentence_spans(text, whole, split=not request.is_one_sentence)
        sentences = (
            Sentence(text[slice(*span)], options.pretokenized, keep, self.writer.cannot_write) for span in spans
        )
        return spans, [Task(sentence, shapes, n) for sentence in sentences]

    def _batch(self, requests: Sequence[Request | InputError], options: Options) -> Iterator[Outcome]:
        plans: list[tuple[list[Span], list[Task]] | InputError] = []
        for request in requests:
            try:
                plans.append(request if isinstance(request, InputError) else self._tasks(request, options))
            except InputError as error:
                plans.append(error)
        tasks = [task for plan in plans if not isinstance(plan, InputError) for task in plan[1]]
        outcomes = iter(Chooser(self.writer, self.parser, options)(tasks))
        for request, plan in zip(requests, plans, strict=True):
            if isinstance(plan, InputError):
                yield plan
            elif isinstance(request, Request):
                yield _outcome(request.text, plan[0], list(islice(outcomes, len(plan[0]))), options.drop_flagged)

    def stream(self, requests: Iterable[Request | InputError], options: Options) -> Iterator[Outcome]:
        """For each request, in order, its results or else its error. Memory does not grow with their number."""
        batch, size = list[Request | InputError](), 0
        for request in requests:
            batch.append(request)
            size += len(request.text) if isinstance(request, Request) and isinstance(request.text, str) else 0
            if len(batch) == BATCH_ROWS or size >= BATCH_CHARACTERS:
                yield from self._batch(batch, options)
                batch, size = [], 0
        yield from self._batch(batch, options)

    def __call__(
        self,
        text: str,
        like: Several = None,
        template: Several = None,
        n: int | None = None,
        *,
        shape: Several = None,
        keep: Several = None,
        beams: int | None = None,
        rank: bool = True,
        pretokenized: bool = False,
        drop_flagged: bool = False,
    ) -> list[Paraphrase]:
        """At most `n` results, best first; by default one a shape. Only `drop_flagged` can leave none."""
        options = Options(n, beams, rank, pretokenized, keep, drop_flagged)
        (outcome,) = self._batch([Request(text, like, template, shape)], options)
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def augment(self, dataset: "Dataset", column: str = "source", **options: Any) -> "Dataset":
        """Paraphrase a column. `scpg.paraphrasing.datasets.augment` has the options."""
        from scpg.paraphrasing.datasets import augment

        return augment(self, dataset, column, **options)
