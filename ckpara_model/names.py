"""What the model is called, and where the shipped one lies."""

from pathlib import Path

CKPARA = "ckpara"
KNOWLEDGE_FOLDER = "knowledge"
SHIPPED_FOLDER = Path(__file__).parent / "weights"


def model_folder(name: str) -> Path:
    """The bare name `ckpara` is the shipped model. For a folder of that name, write `./ckpara`."""
    return SHIPPED_FOLDER if name == CKPARA else Path(name)
