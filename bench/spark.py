"""A million rows of Parquet on a standalone Spark cluster of two workers, against one machine.

    build/test-tools/bin/python bench/spark.py [--rows N] [--work FOLDER]

`make test` makes that environment. The texts are the million of speed.py.
"""

import argparse
import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import corpora
import pyarrow as pa
import pyarrow.parquet as pq
from probe import ROOT

import conspect
import conspect.spark

sys.path.append(str(ROOT / "tests/support"))
from cluster import Cluster  # noqa: E402

COLUMNS = ["id", "theme_id", "theme", "fit", "note"]
OTHER_PARTITIONS = 37


@contextmanager
def timing(name: str, rows: int) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.0f} s, or {1e6 * seconds / rows:.0f} microseconds a row", flush=True)


def write_rows(work: Path, count: int) -> tuple[Any, list[bool]]:
    """The table, and which rows are of the planted subject."""
    corpus = corpora.million(work)
    texts = [row["text"] for row in corpora.read_lines(corpus.path)][-count:]
    table = pa.table(
        {
            "id": [f"{row:07}" for row in range(count)],
            "text": texts,
            "day": [f"2026-{row % 12 + 1:02}-{row % 28 + 1:02}" for row in range(count)],
            "region": ["north" if row % 5 else "south" for row in range(count)],
        }
    )
    pq.write_table(table, work / "rows.parquet", row_group_size=50_000)
    return table, [label == corpora.PLANTED for label in corpus.labels()[-count:]]


def collected(placed: Any) -> dict[str, list[Any]]:
    return dict(placed.select(COLUMNS).toArrow().sort_by("id").to_pydict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench")
    arguments = parser.parse_args()
    rows, work, folder = arguments.rows, arguments.work, arguments.work / "spark"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    table, is_planted = write_rows(work, rows)

    with Cluster(folder / "cluster") as cluster, ThreadPoolExecutor(1) as pool:
        frame = cluster.spark.read.parquet(str(work / "rows.parquet"))
        with timing("Spark, analyze", rows):
            analysed = conspect.spark.analyze(frame, text="text", date="day", compare="region", output=folder / "out")
        placed = collected(analysed)
        again = conspect.spark.assign(frame, folder / "out/project")
        with timing("Spark, assign", rows):
            print("It equals analyze:", collected(again) == placed)
        again = conspect.spark.assign(frame.repartition(OTHER_PARTITIONS), folder / "out/project")
        running = pool.submit(collected, again)
        print("A worker was killed midway:", cluster.kill_a_worker_midway(running.done, OTHER_PARTITIONS))
        print(f"With that, and {OTHER_PARTITIONS} partitions, it is the same:", running.result() == placed)

    with timing("One machine, assign", rows):
        alone = conspect.load(folder / "out/project").assign(table)
    print("It equals Spark:", alone.select(COLUMNS).to_pydict() == placed)
    sizes = Counter(filter(None, placed["theme_id"]))
    themes = json.loads((folder / "out/result.json").read_text())["themes"]
    reported = {theme["id"]: theme["size"] for theme in themes if theme["level"] == "theme" and theme["size"]}
    print("The report's sizes are exact:", reported == sizes)
    planted = Counter(theme for theme, is_one in zip(placed["theme_id"], is_planted, strict=True) if is_one and theme)
    theme, found = planted.most_common(1)[0]
    print(f"{found} of the {sum(is_planted)} planted texts are in one theme, which has {sizes[theme]} in all")


if __name__ == "__main__":
    main()
