"""The `evaluate` modules. Importing this package lets `evaluate.load` find them by bare name, offline."""

from functools import wraps
from typing import Any

import evaluate.loading

METRICS = ("bracket_f1", "ted", "dsm", "ssm")


def _register() -> None:
    """`evaluate` has no registry, so wrap the function that resolves a name. Other names pass through."""
    resolve = evaluate.loading.evaluation_module_factory

    @wraps(resolve)
    def resolve_ours_first(path: str, *args: Any, **kwargs: Any) -> Any:
        if path in METRICS:
            return evaluate.loading.ImportableModule(f"{__name__}.{path}.{path}", hash=path)
        return resolve(path, *args, **kwargs)

    evaluate.loading.evaluation_module_factory = resolve_ours_first


_register()
