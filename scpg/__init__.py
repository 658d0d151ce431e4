"""Syntactically controlled paraphrasing: the command line, the recipes, and the run that chains the steps."""

__version__ = "0.1.0"
