"""The `transformers` pipeline `paraphrase`. Importing this module registers it."""

from dataclasses import fields
from typing import Any

from transformers import AutoModel, Pipeline, pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from dsmt_t5.names import SCPG_MODEL
from scpg.paraphrasing.asking import Options, Request
from scpg.paraphrasing.columns import request_of
from scpg.paraphrasing.loading import load_any, writer_of
from scpg.paraphrasing.paraphraser import Outcome, Paraphraser
from syntax_parsers import LazyParser
from syntax_trees import InputError

TASK = "paraphrase"

_SHAPES = ("like", "template", "shape")
_OPTIONS = tuple(field.name for field in fields(Options))


class ParaphrasePipeline(Pipeline):
    """Takes a text, a row with `source`, or a list of either, and the keywords of `Paraphraser`. Returns dicts."""

    _load_tokenizer = True

    def __init__(self, *args: Any, parser: str = "builtin", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        ranker = LazyParser(parser)
        self.paraphraser = Paraphraser(writer_of(self.model, self.tokenizer, ranker), ranker)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := kwargs.keys() - {*_SHAPES, *_OPTIONS}:
            raise InputError(f"no option {min(unknown)!r}; choose from {', '.join(_SHAPES + _OPTIONS)}")
        shapes, options = ({name: kwargs[name] for name in names if name in kwargs} for names in (_SHAPES, _OPTIONS))
        return shapes, options, {}

    def preprocess(self, row: Any, **shapes: Any) -> dict[str, Any]:
        text, cells = (row.get("source"), {"exemplar": row.get("like")} | row) if isinstance(row, dict) else (row, {})
        return {"request": request_of(text, cells, Request("", **shapes))}

    def _forward(self, inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        return {"outcome": next(self.paraphraser.stream([inputs["request"]], Options(**options)))}

    def postprocess(self, outputs: dict[str, Outcome]) -> list[dict[str, Any]]:
        if isinstance(outcome := outputs["outcome"], InputError):
            raise outcome
        return [result.as_dict() for result in outcome]

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:
        """Many rows go to the paraphraser together, which makes its own batches by length."""
        kwargs = {name: value for name, value in kwargs.items() if name not in ("batch_size", "num_workers")}
        if isinstance(inputs, str | dict) or (not hasattr(inputs, "__iter__") and not hasattr(inputs, "__getitem__")):
            return super().__call__(inputs, **kwargs)
        shapes, options, _ = self._sanitize_parameters(**kwargs)
        requests = (self.preprocess(row, **(self._preprocess_params | shapes))["request"] for row in inputs)
        outcomes = self.paraphraser.stream(requests, Options(**(self._forward_params | options)))
        results = (self.postprocess({"outcome": outcome}) for outcome in outcomes)
        return list(results) if isinstance(inputs, list | tuple) else results


def paraphrase_pipeline(model: str = SCPG_MODEL, **options: Any) -> ParaphrasePipeline:
    """`transformers.pipeline`, also for the shipped models, which only this package can load."""
    network, tokenizer = load_any(model)
    made: ParaphrasePipeline = pipeline(TASK, model=network, tokenizer=tokenizer, **options)
    return made


PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=ParaphrasePipeline, pt_model=AutoModel)
