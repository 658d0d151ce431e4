"""Recipes: every setting of a run, as a validated YAML file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from dataset_builders import DataSettings
from dsmt_t5.settings import ScpgSettings
from model_kit.settings import Settings
from syntax_parsers.builtin.settings import ParserSettings
from syntax_trees import InputError
from syntax_trees.text_files import read_text

_SHIPPED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


class Recipe(Settings):
    format_version: Literal[1] = 1
    data: DataSettings = DataSettings()
    scpg: ScpgSettings = ScpgSettings()
    parser: ParserSettings = ParserSettings()


def _yaml(text: str, where: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{where}{line}: not valid YAML ({getattr(error, 'problem', 'unreadable')})") from None


def _validate(fields: Any, where: str) -> Recipe:
    try:
        return Recipe.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"])) or "the recipe"
        if problem["type"] != "extra_forbidden":
            raise InputError(f"{where}: {key}: {problem['msg']}") from None
        section = getattr(Recipe(), str(problem["loc"][0])) if len(problem["loc"]) > 1 else Recipe()
        raise InputError(f"{where}: no setting {key}; choose from {', '.join(type(section).model_fields)}") from None


def load_recipe(name: str = "quick", overrides: Sequence[str] = (), section: str = "scpg") -> Recipe:
    """Load a shipped recipe or a file. An override is `section.key=value`, or `key=value` for `section`."""
    path = _SHIPPED.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"no recipe {name!r}; choose from {', '.join(_SHIPPED)}, or give a YAML file")
    fields = _validate(_yaml(read_text(path), name) or {}, name).model_dump()
    for override in overrides:
        key, equals, value = override.partition("=")
        within, _, setting = key.strip().rpartition(".")
        if not equals or not isinstance(fields.get(within or section), dict):
            raise InputError(f"--set {override}: write SECTION.KEY=VALUE, such as scpg.epochs=2 or data.max_words=40")
        fields[within or section][setting] = _yaml(value, f"--set {override}")
    return _validate(fields, "--set")
