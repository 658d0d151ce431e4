"""Time and peak memory of `scpg build` on all of QQP-Pos, and of task generation at two sizes.

The peer is `Dataset.map` with the same task functions. FOLDER must be new, so that the first build parses.

    python benchmarks/build_scale.py FOLDER
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random
from time import perf_counter

PEER = """
import sys, random, datasets
from dataset_builders.tasks import STAGES, TASKS, draw_task
from syntax_trees import read_tree

def examples(batch):
    trees, rng = list(map(read_tree, batch["text"])), random.Random(0)
    names = [(draw_task(name, rng) if name in STAGES else name, tree) for name in [*STAGES, *TASKS] for tree in trees]
    return dict(zip(("input", "target"), map(list, zip(*(TASKS[name](tree, rng) for name, tree in names)))))

trees = datasets.Dataset.from_text(sys.argv[1], cache_dir=sys.argv[2])
trees.map(examples, batched=True, remove_columns="text").to_parquet(sys.argv[2] + "/tasks.parquet")
"""


def measured(name: str, *arguments: object) -> None:
    start = perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(f"| {name} | {perf_counter() - start:.0f} | {usage.ru_maxrss / 1024:,.0f} |", flush=True)


def main(folder: str) -> None:
    out, pairs = Path(folder), Path(os.environ["SCPG_DATA"]) / "qqp-pos/train.tsv.gz"
    out.mkdir(parents=True)
    build = ["-m", "scpg", "build"]
    print("| run | seconds | peak MB |")
    measured("every dataset, parsing included", *build, pairs, "--pretokenized", "--out", out / "all")

    # Imported late, since a child's peak starts at its parent's.
    import pyarrow.parquet as pq

    trees: set[str] = set()
    for path in (out / "all/scpg-pairs/default").iterdir():
        for batch in pq.ParquetFile(path).iter_batches(4096, columns=["source_tree"]):
            trees.update(batch["source_tree"].to_pylist())
    shuffled = Random(0).sample(sorted(trees), len(trees))
    for size in (len(trees) // 10, len(trees)):
        file = out / f"{size}.mrg"
        file.write_text("\n".join(shuffled[:size]), encoding="utf-8")
        only = ["--only", "pretraining-tasks", "--set", "corpus_filter=false"]
        measured(f"all 15 task configs of {size:,} trees", *build, file, *only, "--out", out / str(size))
        measured(f"the same through Dataset.map, {size:,} trees", "-c", PEER, file, out / "peer")


if __name__ == "__main__":
    main(*sys.argv[1:])
