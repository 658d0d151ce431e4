"""Generate, parse, choose: the work on a batch of single sentences."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scpg.paraphrasing.asking import Options, Shape
from scpg.paraphrasing.checks import Source
from scpg.paraphrasing.ranking import Aim, Draft, add_consensus, aim_at, in_turns, measure
from scpg.paraphrasing.results import Flag, Paraphrase
from scpg.paraphrasing.sentences import Sentence
from scpg.paraphrasing.shapes import fitting_shapes, named_shape
from scpg.paraphrasing.writers import Order, Writer
from syntax_parsers import MAX_WORDS, Parse, Parser, ParserError, split_words
from syntax_trees import InputError
from syntax_trees.outlines import outline

_LEAST_CHOSEN_SHAPES = 2
_MORE_BEAMS = 1.5
_ANY_SHAPE = Shape("", "")


@dataclass
class Task:
    """One sentence of a request, with all that is found for it."""

    sentence: Sentence
    shapes: list[Shape]
    """Empty if they are to be chosen."""
    n: int
    error: InputError | None = None
    parse: Parse | None = None
    aims: list[Aim] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)


@dataclass(frozen=True)
class Attempt:
    """One prompt for a task. A second try has its own form of the sentence, or of the shape."""

    task: Task
    sentence: Sentence
    aim: Aim
    order: Order


class Chooser:
    def __init__(self, writer: Writer, parser: Parser, options: Options) -> None:
        self.writer, self.parser, self.options = writer, parser, options
        self._parses: dict[str, Parse] = {}

    def _parse(self, texts: Iterable[str]) -> dict[str, Parse]:
        """All that was parsed so far. An output that ran on is parsed as far as the parser goes."""
        if new := [text for text in dict.fromkeys(texts) if text and text not in self._parses]:
            sentences = [tuple(split_words(text, self.options.pretokenized)[:MAX_WORDS]) for text in new]
            self._parses |= dict(zip(new, self.parser.parse_sentences(sentences), strict=True))
        return self._parses

    def _shapes(self, task: Task) -> list[Shape]:
        if task.shapes or (self.writer.chooses_shapes and not self.options.rank):
            return task.shapes or [_ANY_SHAPE]
        fitting = fitting_shapes(self._parse([task.sentence.plain])[task.sentence.plain])
        fitting = fitting or ([] if self.writer.chooses_shapes else [named_shape("statement")])
        named = [Shape(shape.name, shape.written(self.options.pretokenized)) for shape in fitting]
        named = named[: max(task.n, _LEAST_CHOSEN_SHAPES)]
        return [_ANY_SHAPE, *named] if self.writer.chooses_shapes else named

    def _aim(self, tasks: Sequence[Task]) -> None:
        rank = self.options.rank
        parses = self._parse(task.sentence.plain for task in tasks if rank)
        shapes = list(map(self._shapes, tasks))
        self._parse(shape.form for own in shapes for shape in own if rank and isinstance(shape.form, str))
        for task, own in zip(tasks, shapes, strict=True):
            task.parse = parses.get(task.sentence.plain) if rank else None
            for shape in own:
                exemplar = parses.get(shape.form) if rank and isinstance(shape.form, str) else None
                task.aims.append(aim_at(shape, exemplar, self.writer.height, is_chosen=not task.shapes))

    def _source(self, task: Task, sentence: Sentence) -> Source:
        arcs = task.parse.dependencies if task.parse and sentence is task.sentence else None
        return Source(sentence.plain, list(zip(arcs.tokens, arcs.tags, strict=True)) if arcs else ())

    def _write(self, attempts: Sequence[Attempt], prompts: Sequence[Any], beams: int) -> None:
        written = self.writer.write([attempt.order for attempt in attempts], prompts, beams) if attempts else []
        for attempt, candidates in zip(attempts, written, strict=True):
            sentence, form = attempt.sentence, attempt.aim.shape.form
            source = self._source(attempt.task, sentence)
            for plain, log_probability, is_cut in candidates:
                lost = sentence.shield.lost(plain)
                if plain and not any(hidden.must_stay for hidden in lost):
                    flags = source.flags(plain, form if isinstance(form, str) else "")
                    if lost and Flag.NAME not in flags:
                        flags.append(Flag.NAME)
                    if is_cut:
                        flags.append(Flag.CUT)
                    figures = (log_probability, source.meaning(plain), flags)
                    attempt.task.drafts.append(Draft(plain, sentence.restore(plain), attempt.aim, *figures))

    def _first_round(self, tasks: Sequence[Task], beams: int) -> None:
        attempts, prompts = list[Attempt](), list[Any]()
        for task in tasks:
            orders = [Order(task.sentence.plain, aim.shape.form, self.options.pretokenized) for aim in task.aims]
            try:
                prompts += [self.writer.prompt(order) for order in orders]
            except ParserError:  # no fault of this row
                raise
            except InputError as error:
                task.error = error
            else:
                attempts += [Attempt(task, task.sentence, *each) for each in zip(task.aims, orders, strict=True)]
        self._write(attempts, prompts, beams)

    def _second_tries(self, task: Task) -> Iterable[Attempt]:
        """Ask in another way for each shape whose every candidate has a fault."""
        for aim in task.aims if task.shapes else task.aims[:1]:
            drafts = [draft for draft in task.drafts if draft.aim is aim or not task.shapes]
            if drafts and not (self.options.rank and all(draft.flags for draft in drafts)):
                continue
            sentence, form = task.sentence, aim.shape.form
            if all(Flag.NAME in draft.flags for draft in drafts):
                names = self._source(task, sentence).names
                sentence = sentence.hiding(sorted(names) if drafts and not sentence.pretokenized else [])
            elif aim.outline and aim.template and self.writer.takes_templates:
                form = aim.template
            if (sentence.plain, form) != (task.sentence.plain, aim.shape.form):
                yield Attempt(task, sentence, aim, Order(sentence.plain, form, sentence.pretokenized))

    def _second_round(self, tasks: Sequence[Task], beams: int) -> None:
        attempts, prompts = list[Attempt](), list[Any]()
        for attempt in (attempt for task in tasks for attempt in self._second_tries(task)):
            try:
                prompts.append(self.writer.prompt(attempt.order))
            except ParserError:
                raise
            except InputError:
                continue
            attempts.append(attempt)
        self._write(attempts, prompts, beams)

    def _best(self, task: Task) -> list[Draft]:
        def group(draft: Draft) -> Hashable:
            if task.shapes:
                return id(draft.aim)
            if draft.flags:  # a faulty candidate is not worth having for its shape
                return None
            return outline(draft.parse.tree) if draft.parse else id(draft)

        drafts = sorted(task.drafts, key=lambda draft: -(draft.score if self.options.rank else draft.log_probability))
        sound = [draft for draft in drafts if not draft.flags]
        drafts = sound if sound and self.options.drop_flagged else drafts
        if not (task.shapes or self.options.rank):
            return in_turns(drafts, task.n, id)
        return in_turns(sound if not task.shapes and len(sound) >= task.n else drafts, task.n, group)

    def _rank(self, tasks: Sequence[Task]) -> None:
        """Parsing only lowers a score, so a draft is parsed only once it would be chosen."""
        for task in tasks:
            if not task.shapes:
                add_consensus(task.sentence.plain, task.drafts)
        while tasks:
            waiting = [[draft for draft in self._best(task) if draft.parse is None] for task in tasks]
            drafts = [draft for own in waiting for draft in own]
            parses = self._parse(draft.plain for draft in drafts)
            measure(drafts, [parses[draft.plain] for draft in drafts])
            tasks = [task for task, own in zip(tasks, waiting, strict=True) if own]

    def __call__(self, tasks: Sequence[Task]) -> list[list[Paraphrase] | InputError]:
        """A sentence of which no candidate holds all that must stay comes back as it is, flagged."""
        self._aim(tasks)
        beams = self.options.beams or math.ceil(self.writer.beams * (_MORE_BEAMS if self.options.rank else 1))
        by_beams = defaultdict[int, list[Task]](list)
        for task in tasks:
            by_beams[max(beams, math.ceil(task.n / len(task.aims)))].append(task)
        for width, own in by_beams.items():
            self._first_round(own, width)
            self._second_round([task for task in own if not task.error], width)
        working = [task for task in tasks if not task.error]
        for task in working:
            task.drafts = task.drafts or [
                Draft(task.sentence.plain, task.sentence.text, task.aims[0], 0, 1, [Flag.COPY])
            ]
        if self.options.rank:
            self._rank(working)
        return [task.error or [draft.result(self.options.rank) for draft in self._best(task)] for task in tasks]
