"""Lay artefacts out as Hub repositories."""

from push_scripts.metric_spaces import export_metrics

__all__ = ["export_metrics"]
