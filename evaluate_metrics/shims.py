"""Let `evaluate.load` find the bare names with no import, through one-line modules in its cache."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from evaluate.loading import import_main_class, init_dynamic_modules

from evaluate_metrics import METRICS

# `evaluate` takes any folder with a name of 64 characters for a downloaded version.
_VERSION = hashlib.sha256(b"scpg").hexdigest()


def _folder(name: str) -> Path:
    return Path(init_dynamic_modules(), "metrics", f"evaluate-metric--{name}", _VERSION)


def add_shims() -> list[Path]:
    paths = [_folder(name) / f"{name}.py" for name in METRICS]
    for path in paths:
        module = f"evaluate_metrics.{path.stem}.{path.stem}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"from {module} import {import_main_class(module).__name__}\n", encoding="utf-8")
    return paths


def remove_shims() -> list[Path]:
    """Versions that `evaluate` downloaded under the same names stay."""
    folders = [folder for folder in map(_folder, METRICS) if folder.is_dir()]
    for folder in folders:
        shutil.rmtree(folder)
        with suppress(OSError):
            folder.parent.rmdir()
    return folders
