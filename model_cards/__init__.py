"""The record of a run, and the model, dataset and metric cards rendered from it."""

from model_cards.cards import write_dataset_card, write_metric_card, write_model_card
from model_cards.record import (
    CARD_FILE,
    FORMAT_VERSION,
    RECORD_FILE,
    ConfigRecord,
    DatasetRecord,
    MetricRecord,
    ModelRecord,
    Record,
    RecordError,
)

__all__ = [
    "CARD_FILE",
    "FORMAT_VERSION",
    "RECORD_FILE",
    "ConfigRecord",
    "DatasetRecord",
    "MetricRecord",
    "ModelRecord",
    "Record",
    "RecordError",
    "write_dataset_card",
    "write_metric_card",
    "write_model_card",
]
