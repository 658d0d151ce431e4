"""The record of a run, and the model, dataset and metric cards rendered from it."""

from model_cards.cards import write_dataset_card, write_metric_card, write_model_card
from model_cards.record import (
    FORMAT_VERSION,
    RECORD_FILE,
    ConfigRecord,
    DatasetRecord,
    MetricRecord,
    ModelRecord,
    RecordError,
)

__all__ = [
    "FORMAT_VERSION",
    "RECORD_FILE",
    "ConfigRecord",
    "DatasetRecord",
    "MetricRecord",
    "ModelRecord",
    "RecordError",
    "write_dataset_card",
    "write_metric_card",
    "write_model_card",
]
