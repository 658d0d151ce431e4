"""The steps of `scpg run` that follow the build."""

from collections.abc import Iterator
from pathlib import Path

from model_kit.team import Team
from push_scripts import export_metrics
from scpg.recipes import Recipe
from scpg.steps.ckpara import train_ckpara_models
from scpg.steps.fine_tuning import train_scpg
from scpg.steps.job import Finished
from scpg.steps.pretraining import train_stage
from syntax_parsers import Parser


def run_recipe(recipe: Recipe, out: Path, parser: Parser, seed: int = 0) -> Iterator[Finished]:
    """Export the metrics, and train each of the recipe's models on the datasets in `out`."""
    Team().first(lambda: export_metrics(out))
    for stage in recipe.stages:
        yield train_stage(stage, str(out), out, getattr(recipe, stage), seed)
    if "scpg" in recipe.models:
        yield train_scpg(str(out), out, recipe.scpg, parser, seed)
    if "ckpara" in recipe.models:
        yield from train_ckpara_models(str(out), out, recipe.ckpara, parser, seed)
