"""The training steps of a run. Each skips work that is already done from the same input."""

from scpg.steps.ckpara import train_ckpara_models
from scpg.steps.fine_tuning import OUTPUTS_FILE, train_scpg
from scpg.steps.job import Finished
from scpg.steps.pretraining import train_stage
from scpg.steps.run import run_recipe

__all__ = ["OUTPUTS_FILE", "Finished", "run_recipe", "train_ckpara_models", "train_scpg", "train_stage"]
