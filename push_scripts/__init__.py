"""Lay artefacts out as Hub repositories, and upload them."""

from push_scripts.metric_spaces import export_metrics
from push_scripts.pushing import Pushed, push
from push_scripts.uploading import HubError

__all__ = ["HubError", "Pushed", "export_metrics", "push"]
