"""Several corpora as one stream of training rows, with rows made by rule among them."""

from dataset_builders.mixing.rows import draw_rows
from dataset_builders.mixing.settings import Ingredient

__all__ = ["Ingredient", "draw_rows"]
