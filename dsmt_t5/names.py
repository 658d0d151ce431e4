"""What the models and their formats are called."""

from pathlib import Path

SCPG_MODEL = "dsmt-t5-scpg"
STEP_MODELS = {"stage1": "dsmt-t5-stage1", "stage2": "dsmt-t5", "scpg": SCPG_MODEL}
TREE_FORMATS = ("target_based", "scpg_c")
SHIPPED_FOLDER = Path(__file__).parent / "weights"


def model_folder(name: str) -> Path:
    """The bare name `dsmt-t5-scpg` is the shipped model. For a folder of that name, write `./dsmt-t5-scpg`."""
    return SHIPPED_FOLDER if name == SCPG_MODEL else Path(name)
