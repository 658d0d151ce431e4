"""Recipes: every setting of a run, as a validated YAML file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError

from ckpara_model.settings import CKParaSettings, SentenceSource
from dataset_builders import DEPENDENCIES, PAIRS, PRETRAINING, TRIPLETS, DataSettings
from dataset_builders.mixing import Ingredient, PromptShares
from dsmt_t5.settings import PretrainingSettings, ScpgSettings
from model_cards import FORMAT_VERSION
from model_kit.settings import Settings
from syntax_parsers.builtin.settings import ParserSettings
from syntax_trees import InputError
from syntax_trees.text_files import read_text

_SHIPPED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"), key=lambda path: path.stem)}
_INNER_SECTIONS: dict[object, type[Settings]] = {"mix": Ingredient, "shares": PromptShares, "corpora": SentenceSource}


class Recipe(Settings):
    format_version: Literal[1] = 1
    models: tuple[Literal["scpg", "ckpara"], ...] = Field(("scpg",), min_length=1)
    """Those that `scpg run` trains."""
    data: DataSettings = DataSettings()
    stage1: PretrainingSettings = PretrainingSettings()
    stage2: PretrainingSettings = PretrainingSettings(base_model="stage1")
    scpg: ScpgSettings = ScpgSettings()
    ckpara: CKParaSettings = CKParaSettings()
    parser: ParserSettings = ParserSettings()

    @property
    def stages(self) -> list[Literal["stage1", "stage2"]]:
        """The pre-training that leads to the fine-tuned model."""
        if "scpg" not in self.models:
            return []
        if self.scpg.base_model == "stage2":
            return ["stage1", "stage2"] if self.stage2.base_model == "stage1" else ["stage2"]
        return ["stage1"] if self.scpg.base_model == "stage1" else []

    @property
    def datasets(self) -> list[str]:
        """Those that a run cannot do without."""
        on_pairs = self.scpg.format == "target_based"
        needed = {PAIRS: on_pairs, TRIPLETS: not on_pairs or self.scpg.tested_side == "exemplar"}
        needed = needed if "scpg" in self.models else {}
        needed |= {PRETRAINING: bool(self.stages), DEPENDENCIES: "ckpara" in self.models}
        return [name for name, is_needed in needed.items() if is_needed]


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
        *above, _ = problem["loc"]
        inner = [_INNER_SECTIONS[name] for name in above if name in _INNER_SECTIONS]
        section = inner[-1] if inner else type(getattr(Recipe(), str(above[0]))) if above else Recipe
        raise InputError(f"{where}: no setting {key}; choose from {', '.join(section.model_fields)}") from None


def _fields(name: str, folder: Path = Path(), children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Every setting of a recipe. Those that it leaves out come from the recipe that it `extends`, or are defaults."""
    path = _SHIPPED.get(name, folder / name)
    if not path.is_file():
        raise InputError(f"no recipe {name!r}; choose from {', '.join(_SHIPPED)}, or give a YAML file")
    if path.resolve() in children:
        raise InputError(f"{name} extends itself; remove that line")
    own = _yaml(read_text(path), name) or {}
    if not isinstance(own, dict):
        raise InputError(f"{name}: the recipe must have sections such as `scpg:`, each with its settings")
    if isinstance(version := own.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{name} has format {version}, and this scpg reads up to {FORMAT_VERSION}; upgrade scpg")
    parent = own.pop("extends", None)
    fields = _fields(str(parent), path.parent, (*children, path.resolve())) if parent else Recipe().model_dump()
    for key, value in own.items():
        both = isinstance(value, dict) and isinstance(fields.get(key), dict)
        fields[key] = fields[key] | value if both else value
    return _validate(fields, name).model_dump()


def load_recipe(name: str = "quick", overrides: Sequence[str] = (), section: str = "") -> Recipe:
    """Load a shipped recipe or a file. An override is `section.key=value`, or `key=value` for `section`.

    By default that is the section of the recipe's first model.
    """
    fields = _fields(name)
    for override in sorted(overrides, key=lambda each: each.partition("=")[0].strip() != "models"):
        key, equals, value = override.partition("=")
        within, _, setting = key.strip().rpartition(".")
        if equals and key.strip() == "models":
            names = _yaml(value, f"--set {override}")
            fields["models"] = _validate({"models": [names] if isinstance(names, str) else names}, "--set").models
            continue
        section = section or fields["models"][0]
        if not equals or not isinstance(fields.get(within or section), dict):
            raise InputError(f"--set {override}: write SECTION.KEY=VALUE, such as scpg.epochs=2 or data.max_words=40")
        fields[within or section][setting] = _yaml(value, f"--set {override}")
    return _validate(fields, "--set")
