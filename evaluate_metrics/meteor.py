"""METEOR 1.5, by its own Java program. NLTK's METEOR is another metric, and never stands in."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from evaluate_metrics.inputs import signature
from evaluate_metrics.scores import Score
from evaluate_metrics.text import References, text_rows
from syntax_trees import InputError
from syntax_trees.errors import missing_extra

_SEGMENT = re.compile(r"^Segment \d+ score:\s*(\S+)", re.MULTILINE)


def _jar() -> Path | None:
    spec = find_spec("pycocoevalcap")
    return Path(next(iter(spec.submodule_search_locations or ())), "meteor", "meteor-1.5.jar") if spec else None


def why_meteor_cannot_run() -> str | None:
    if not _jar():
        return missing_extra("METEOR", "meteor")
    return None if shutil.which("java") else "METEOR needs Java, and `java` is not on PATH; install a Java runtime"


def meteor(predictions: Sequence[str], references: References) -> Score:
    """From 0 to 100: the mean over rows, each against its best reference. The jar's corpus figure is much lower.

    Java takes many seconds to start, so pass all rows at once.
    """
    rows = text_rows(predictions, references)
    if reason := why_meteor_cannot_run():
        raise InputError(reason)
    pairs = list({(prediction, text): None for prediction, texts in rows for text in texts})
    with tempfile.TemporaryDirectory(prefix="scpg-meteor-") as folder:
        for side in (0, 1):
            lines = "".join(" ".join(pair[side].split()) + "\n" for pair in pairs)
            Path(folder, str(side)).write_text(lines, encoding="utf-8", errors="replace")
        options = ["-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"]
        command = ["java", *options, "-jar", str(_jar()), "0", "1", "-l", "en", "-norm"]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    values = _SEGMENT.findall(done.stdout.decode(errors="replace"))
    if len(values) != len(pairs):
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"METEOR stopped after {len(values)} of {len(pairs)} pairs ({cause}); it needs 2 GB of memory")
    scores = dict(zip(pairs, map(float, values), strict=True))
    best = [max(scores[prediction, text] for text in texts) for prediction, texts in rows]
    return Score.mean(best, signature("meteor", jar="1.5", options="-l en -norm", mean="rows"), 100)
