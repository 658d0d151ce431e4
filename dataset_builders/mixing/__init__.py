"""Several corpora as one stream of training rows, with rows made by rule among them."""

from dataset_builders.mixing.rows import EVERYDAY, draw_rows
from dataset_builders.mixing.settings import Ingredient, PromptShares

__all__ = ["EVERYDAY", "Ingredient", "PromptShares", "draw_rows"]
