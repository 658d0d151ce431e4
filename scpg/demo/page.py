"""The form, and the ranked results with their trees."""

import os
from pathlib import Path
from typing import Any

os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")

import gradio
from jinja2 import Environment, StrictUndefined

from scpg.drawing import MARK_COLOUR, drawing, matching_places
from scpg.paraphrasing.paraphraser import Paraphraser
from scpg.paraphrasing.results import FLAG_TEXTS, Paraphrase
from scpg.paraphrasing.shapes import SHAPES
from syntax_trees import InputError, Tree, read_trees

MAX_CHARACTERS = 1000

_MOST_RESULTS = 8
_CONLLU_TABS = 9
_UNNAMED = "any"
_EXEMPLARS = {shape.name: shape.exemplar for shape in SHAPES}
_EXAMPLE = ("The committee did not approve the budget.", "The letter was written by my aunt.")
_RESULTS = Environment(autoescape=True, undefined=StrictUndefined).from_string(
    Path(__file__).with_name("results.html").read_text(encoding="utf-8")
)


def _figures(paraphraser: Paraphraser, source: str, result: Paraphrase, like: str) -> dict[str, Any]:
    """The trees to draw, by caption. A text of several sentences has none."""
    templates = list(read_trees(result.template))
    exemplar = like if result.shape == like else _EXEMPLARS.get(result.shape, "")
    if len(templates) != 1:
        return {}
    given, found, wanted = (parse.tree for parse in paraphraser.parser.parse([source, result.text, exemplar]))
    shown: Tree = wanted if exemplar else templates[0]
    ours, theirs = zip(*matching_places(found, shown), strict=True)
    if not result.shape:
        return {"source": drawing(given), "paraphrase": drawing(found)}
    caption = "exemplar" if exemplar else "template"
    return {"source": drawing(given), "paraphrase": drawing(found, ours), caption: drawing(shown, theirs)}


def results_html(paraphraser: Paraphraser, text: str, wanted: str, shape: str, n: float) -> str:
    """`wanted` is an exemplar, a bracketed template or a CoNLL-U block."""
    wanted = (wanted or "").strip()
    is_template = (wanted.startswith("(") and wanted.endswith(")")) or wanted.count("\t") >= _CONLLU_TABS
    like, template = ("", wanted) if is_template else (wanted, "")
    try:
        if len(text or "") > MAX_CHARACTERS:
            raise InputError(f"the page takes {MAX_CHARACTERS:,} characters; give longer texts to `scpg paraphrase`")
        results = paraphraser(text or "", like, template, int(n), shape=None if shape == _UNNAMED else shape)
        rows = [(result, _figures(paraphraser, text, result, like)) for result in results]
    except InputError as error:
        return _RESULTS.render(error=str(error))
    return _RESULTS.render(error="", rows=rows, flag_texts=FLAG_TEXTS, colour=MARK_COLOUR)


def launch(paraphraser: Paraphraser, port: int | None = None) -> gradio.Blocks:
    """Start serving on 127.0.0.1, and return at once."""
    with gradio.Blocks(title="scpg", analytics_enabled=False) as page:
        gradio.Markdown("# Say this sentence in the shape of that one")
        with gradio.Row():
            text = gradio.Textbox(_EXAMPLE[0], label="Source", scale=3)
            wanted = gradio.Textbox(_EXAMPLE[1], label="Exemplar or template", placeholder="optional", scale=3)
            shape = gradio.Dropdown([_UNNAMED, *_EXEMPLARS], value=_UNNAMED, label="Named shape", scale=1)
            n = gradio.Slider(1, _MOST_RESULTS, 3, step=1, label="Results", scale=1)
        button, shown = gradio.Button("Paraphrase", variant="primary"), gradio.HTML(elem_id="results")
        gradio.on(
            [button.click, text.submit, wanted.submit],
            lambda *given: results_html(paraphraser, *given),
            [text, wanted, shape, n],
            shown,
            api_name="paraphrase",
        )
    theme = gradio.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    page.launch(
        server_name="127.0.0.1",
        server_port=port,
        share=False,
        ssr_mode=False,
        prevent_thread_lock=True,
        quiet=True,
        theme=theme,
        footer_links=[],
    )
    return page
