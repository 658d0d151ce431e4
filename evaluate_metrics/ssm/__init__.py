"""Soft syntax matching."""
