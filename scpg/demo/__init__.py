"""The web page."""

import importlib.util
from typing import TYPE_CHECKING

from syntax_trees import InputError
from syntax_trees.errors import missing_extra

if TYPE_CHECKING:
    from scpg.paraphrasing.loading import EngineName


def serve(model: str, parser: str, engine: "EngineName", port: int | None) -> None:
    if importlib.util.find_spec("gradio") is None:
        raise InputError(missing_extra("the page", "demo"))

    from scpg.demo.page import launch
    from scpg.paraphrasing.paraphraser import Paraphraser

    page = launch(Paraphraser.from_pretrained(model, parser, engine), port)
    print(page.local_url, flush=True)
    page.block_thread()
