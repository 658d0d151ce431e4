"""Dependency syntax matching."""
