"""Labelled bracket F1."""
