"""Score copying on random QQP-Pos training pairs, for comparison with the Copy row of CKPara's table.

python benchmarks/copy_row.py [FLAGS OF scpg score]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from corpus_files import read_corpus

PAIRS = 4000


def main(flags: list[str]) -> None:
    pairs = Random(0).sample(list(read_corpus(Path(os.environ["SCPG_DATA"]) / "qqp-pos/train.tsv.gz")), PAIRS)
    with tempfile.TemporaryDirectory() as folder:
        for side in ("source", "target"):
            Path(folder, side).write_text("".join(f"{getattr(pair, side)}\n" for pair in pairs), encoding="utf-8")
        score = "-m scpg score --predictions source --sources source --references target --pretokenized --no-copy"
        subprocess.run([sys.executable, *score.split(), *flags], cwd=folder, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
