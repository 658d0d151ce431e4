"""Compute every metric that the given columns allow, for every run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import evaluate

from evaluate_metrics.bertscore import bertscore
from evaluate_metrics.meteor import meteor, why_meteor_cannot_run
from evaluate_metrics.scores import Score
from evaluate_metrics.text import References, bleu, rouge
from model_kit.progress import progress
from scpg.scoring.inputs import Benchmark
from syntax_parsers import Parse, Parser, words_of
from syntax_trees import InputError

METRICS = ("bleu rouge1 rouge2 rougeL meteor self_bleu bleu_ratio ted_r ted_e uas las ssm bertscore").split()
LOWER_IS_BETTER = frozenset({"self_bleu", "ted_r", "ted_e"})


@dataclass(frozen=True)
class ScoringOptions:
    protocol: str = "standard"
    parser: Parser | None = None
    """Without one there are no syntax scores."""
    pretokenized: bool = False
    meteor: bool | None = None
    """By default METEOR runs in the `published` protocol, if it is installed."""
    bertscore: bool = False


@dataclass(frozen=True)
class Measured:
    runs: list[dict[str, Score]]
    skipped: dict[str, str] = field(default_factory=dict)
    parses: dict[str, Parse] = field(default_factory=dict)
    """By text. A blank prediction, or one past the parser's limits, has an empty parse."""


def _parse_all(runs: list[list[str]], benchmark: Benchmark, parser: Parser, pretokenized: bool) -> dict[str, Parse]:
    sentences: dict[str, tuple[str, ...]] = {}
    for role, rows in (("references", benchmark.references), ("exemplars", [[text] for text in benchmark.exemplars])):
        for number, texts in enumerate(rows, 1):
            try:
                sentences |= {text: words_of(text, pretokenized) for text in texts}
            except InputError as error:
                raise InputError(f"{role}, row {number}: {error}") from None
    for text in {text for run in runs for text in run} - sentences.keys():
        sentences[text] = ()
        with suppress(InputError):
            sentences[text] = words_of(text, pretokenized)
    with progress("parsing", "sentences") as report:
        return dict(zip(sentences, parser.parse_sentences(list(sentences.values()), report), strict=True))


def _syntax_scores(
    run: list[str], benchmark: Benchmark, parses: dict[str, Parse], parser: str, protocol: str
) -> dict[str, Score]:
    def brackets(text: str) -> str:
        return str(parses[text].tree)

    def conllu(text: str) -> str:
        return parses[text].dependencies.to_conllu()

    def best(name: str, keys: list[str], found: list[str], wanted: list[list[str]], **options: str) -> list[Score]:
        """Each key's score against the best of a row's references."""
        predictions = [tree for tree, trees in zip(found, wanted, strict=True) for _ in trees]
        references = [tree for trees in wanted for tree in trees]
        result = evaluate.load(name).compute(predictions=predictions, references=references, **options)
        signature = result["signature"].replace("parser:none", f"parser:{parser}")
        pick, scale = (min, 1) if name == "ted" else (max, 100)
        columns = [iter(result[key]) for key in keys]
        return [Score.mean([pick(islice(rows, len(trees))) for trees in wanted], signature, scale) for rows in columns]

    scores = {}
    trees = list(map(brackets, run))
    if benchmark.references:
        wanted = [list(map(brackets, texts)) for texts in benchmark.references]
        (scores["ted_r"],) = best("ted", ["distances"], trees, wanted, protocol=protocol)
        blocks, wanted = list(map(conllu, run)), [list(map(conllu, texts)) for texts in benchmark.references]
        scores["uas"], scores["las"] = best("dsm", ["row_uas", "row_las"], blocks, wanted)
        (scores["ssm"],) = best("ssm", ["row_ssm"], blocks, wanted)
    if shapes := benchmark.templates or list(map(brackets, benchmark.exemplars)):
        (scores["ted_e"],) = best("ted", ["distances"], trees, [[shape] for shape in shapes], protocol=protocol)
    return scores


def _overlap_scores(run: list[str], benchmark: Benchmark, protocol: str) -> dict[str, Score]:
    scores = {}
    if benchmark.references:
        scores = {"bleu": bleu(run, benchmark.references, protocol), **rouge(run, benchmark.references, protocol)}
    if benchmark.sources:
        scores["self_bleu"] = bleu(run, benchmark.sources, protocol)
    if benchmark.references and benchmark.sources:
        scores["bleu_ratio"] = scores["bleu"].over(scores["self_bleu"])
    return scores


def _in_one_call(
    metric: Callable[[Sequence[str], References], Score], runs: list[list[str]], against: list
) -> list[Score]:
    """These metrics are slow to start."""
    score = metric([text for run in runs for text in run], against * len(runs))
    return [score.select(range(start, start + len(against))) for start in range(0, len(score), len(against))]


def _skipped(benchmark: Benchmark, options: ScoringOptions) -> dict[str, str]:
    """Why the opt-in metrics do not run. One that was asked for and cannot run is an error."""
    no_meteor = why_meteor_cannot_run() if benchmark.references else "METEOR needs --references"
    if options.meteor and no_meteor:
        raise InputError(no_meteor)
    if options.bertscore and not benchmark.sources:
        raise InputError("BERTScore needs --sources")
    skipped = {}
    if not (options.protocol == "published" if options.meteor is None else options.meteor):
        skipped["meteor"] = "it runs Java; ask for it with --meteor"
    elif no_meteor:
        skipped["meteor"] = no_meteor
    if not options.bertscore:
        skipped["bertscore"] = "it needs a 1.4 GB model; ask for it with --bertscore"
    return skipped


def measure(runs: list[list[str]], benchmark: Benchmark, options: ScoringOptions) -> Measured:
    skipped = _skipped(benchmark, options)
    scores = [_overlap_scores(run, benchmark, options.protocol) for run in runs]
    parses = {}
    if options.parser and (benchmark.references or benchmark.exemplars or benchmark.templates):
        # The published protocol is defined on tokenised text.
        parses = _parse_all(runs, benchmark, options.parser, options.pretokenized or options.protocol == "published")
        for run, found in zip(runs, scores, strict=True):
            found |= _syntax_scores(run, benchmark, parses, options.parser.signature, options.protocol)
    for name, metric, against in (
        ("meteor", meteor, benchmark.references),
        ("bertscore", bertscore, benchmark.sources),
    ):
        if name not in skipped:
            for found, score in zip(scores, _in_one_call(metric, runs, against), strict=True):
                found[name] = score
    return Measured([{name: found[name] for name in METRICS if name in found} for found in scores], skipped, parses)
