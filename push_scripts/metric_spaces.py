"""Write each metric as a Space that works without this package."""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from evaluate_metrics import METRICS
from model_cards import MetricRecord, write_metric_card
from model_cards.citations import Paper
from model_cards.snippets import place
from model_kit.folders import replacing

_OUR_IMPORT = re.compile(r"^from ((?:syntax_trees|evaluate_metrics)\.(\w+)) import", re.MULTILINE)
_LIBRARY = re.compile(r"^(?:import|from) (numba|numpy|scipy|evaluate|datasets)\b", re.MULTILINE)
_PAPERS: dict[str, Paper] = {"bracket_f1": "dsmt-t5", "ted": "dsmt-t5", "dsm": "ckpara", "ssm": "ckpara"}


def _flat_sources(module: str) -> dict[str, str]:
    """A module and all that it needs of ours, by file stem, importing each other as siblings."""
    sources: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        stem = name.rpartition(".")[2]
        if stem not in sources:
            spec = find_spec(name)
            assert spec is not None and spec.origin is not None
            source = Path(spec.origin).read_text(encoding="utf-8")
            pending += [match[1] for match in _OUR_IMPORT.finditer(source)]
            sources[stem] = _OUR_IMPORT.sub(r"from .\2 import", source)
    return sources


def export_metric(name: str, folder: Path) -> None:
    module = f"evaluate_metrics.{name}.{name}"
    sources = _flat_sources(module)
    sources[name] += "\n\n# `evaluate` fetches only the files that this module names.\n" + "".join(
        f"from .{stem} import __name__ as _\n" for stem in sorted(sources) if stem != name
    )
    libraries = sorted({library for source in sources.values() for library in _LIBRARY.findall(source)})
    texts = import_module(module)
    usage = f"import evaluate\n\nmetric = evaluate.load({place(name)})\n{texts.EXAMPLE}"
    record = MetricRecord(
        name=name, summary=texts.DESCRIPTION, papers=[_PAPERS[name]], inputs=texts.INPUTS, usage=usage
    )
    with replacing(folder) as new:
        for stem, source in sources.items():
            (new / f"{stem}.py").write_text(source, encoding="utf-8")
        (new / "requirements.txt").write_text("".join(f"{library}\n" for library in libraries))
        write_metric_card(new, record)


def export_metrics(out: Path) -> None:
    """Write one folder for each metric into `out`."""
    for name in METRICS:
        export_metric(name, out / name)
