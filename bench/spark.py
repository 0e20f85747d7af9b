"""A million rows of Parquet on a standalone Spark cluster of two workers, against one machine.

    python bench/spark.py [--rows N]

It needs the package installed. The texts are the million of speed.py. Each side analyses a quarter of the rows and
then all, and a line through the two times gives its fixed cost and its cost per row. The driver's work is the same at
both sizes only from a million rows.
"""

import argparse
import io
import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpora
import pyarrow as pa
import pyarrow.parquet as pq
from common import ROOT, read_lines, shrunk, work_folder

import conspect
import conspect.spark
from conspect.spark._driver import LOOK_FACTOR, SAMPLE_ROWS

sys.path.append(str(ROOT / "tests/support"))
from cluster import Cluster  # noqa: E402

COLUMNS = ["id", "theme_id", "theme", "fit", "note"]
OTHER_PARTITIONS = 37
OPTIONS: dict[str, Any] = {"text": "text", "date": "day", "compare": "region"}
CORES = 2  # of the cluster, and so of the one machine
BILLION = 1_000_000_000


@dataclass(frozen=True)
class Cost:
    """In seconds on `CORES` cores."""

    fixed: float
    per_row: float

    @staticmethod
    def through(seconds: dict[int, float]) -> "Cost":
        """From the times at two numbers of rows."""
        (few, short), (many, long) = sorted(seconds.items())
        per_row = (long - short) / (many - few)
        return Cost(short - few * per_row, per_row)

    def __str__(self) -> str:
        return f"{self.fixed:.0f} s, and {1e6 * self.per_row:.0f} microseconds a row"


class Notes(io.StringIO):
    """Stands in for standard error, and keeps the time of each note by its first word."""

    def __init__(self) -> None:
        super().__init__()
        self.times: dict[str, float] = {}

    def write(self, text: str) -> int:
        self.times[text.partition(" ")[0]] = time.perf_counter()
        return sys.stdout.write(text)


def analyze_on_spark(frame: Any, folder: Path, **options: Any) -> tuple[Any, float, float]:
    """The rows, the seconds in all, and those of the second look."""
    start = time.perf_counter()
    with redirect_stderr(Notes()) as notes:
        placed = conspect.spark.analyze(frame, output=folder, **OPTIONS, **options)
    seconds = time.perf_counter() - start
    print(f"Spark, analyze into {folder.name}: {seconds:.0f} s", flush=True)
    return placed, seconds, notes.times["Placing"] - notes.times.get("Looking", notes.times["Placing"])


def analyze_alone(table: Any) -> float:
    start = time.perf_counter()
    conspect.analyze(table, threads=CORES, quiet=True, **OPTIONS)
    seconds = time.perf_counter() - start
    print(f"One machine, analyze {table.num_rows:,} rows: {seconds:.0f} s", flush=True)
    return seconds


def print_estimates(alone: Cost, spark: Cost, second_look: Cost) -> None:
    """They assume that the cost per row falls in proportion to the cores, and that the fixed cost does not."""
    print(f"On {CORES} cores, one machine takes {alone}")
    print(f"On {CORES} cores, Spark takes {spark}")
    looked = LOOK_FACTOR * SAMPLE_ROWS
    print(f"Of those, {1e6 * second_look.per_row:.0f} are the second look, and stop at {looked:,} rows")

    def on_spark(rows: int, cores: int) -> float:
        return spark.fixed + (rows * spark.per_row - max(0, rows - looked) * second_look.per_row) * CORES / cores

    print(
        f"Estimate: a billion rows take one machine {(alone.fixed + BILLION * alone.per_row) / 3600:.1f} h, if they fit"
    )
    sizes = [digits * 10**power for power in range(3, 9) for digits in range(10, 100)]
    for cores in (CORES, 8, 16, 64, 256):
        pays = next((rows for rows in sizes if on_spark(rows, cores) < alone.fixed + rows * alone.per_row), None)
        verdict = f"beats that machine from {pays:,} rows" if pays else "never beats that machine"
        hours = on_spark(BILLION, cores) / 3600
        print(f"Estimate: Spark on {cores} cores {verdict}, and takes {hours:.1f} h for a billion")


@contextmanager
def timing(name: str, rows: int) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.0f} s, or {1e6 * seconds / rows:.0f} microseconds a row", flush=True)


def write_rows(work: Path, count: int) -> tuple[Any, list[str]]:
    """The table, and its rows' labels."""
    corpus = corpora.million()
    texts = [row["text"] for row in read_lines(corpus.path)][-count:]
    table = pa.table(
        {
            "id": [f"{row:07}" for row in range(count)],
            "text": texts,
            "day": [f"2026-{row % 12 + 1:02}-{row % 28 + 1:02}" for row in range(count)],
            "region": ["north" if row % 5 else "south" for row in range(count)],
        }
    )
    pq.write_table(table, work / "rows.parquet", row_group_size=50_000)
    return table, corpus.labels()[-count:]


def collected(placed: Any) -> dict[str, list[Any]]:
    return dict(placed.select(COLUMNS).toArrow().sort_by("id").to_pydict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=shrunk(1_000_000))
    rows, work, folder = parser.parse_args().rows, work_folder(), work_folder() / "spark"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    table, labels = write_rows(work, rows)
    quarter = table.slice(0, rows // 4)
    pq.write_table(quarter, work / "quarter.parquet", row_group_size=12_500)
    pq.write_table(table.slice(0, 1000), work / "thousand.parquet")
    print(f"{rows:,} rows, with {table['text'].nbytes / rows:.0f} bytes of text each")
    alone_seconds = {part.num_rows: analyze_alone(part) for part in (quarter, table)}

    with Cluster(folder / "cluster") as cluster, ThreadPoolExecutor(1) as pool:
        first, fewer, frame = (
            cluster.spark.read.parquet(str(work / f"{name}.parquet")) for name in ("thousand", "quarter", "rows")
        )
        analyze_on_spark(first, folder / "warm-up", sample=500)
        _, fewer_seconds, fewer_look = analyze_on_spark(fewer, folder / "quarter")
        analysed, seconds, look = analyze_on_spark(frame, folder / "out")
        print_estimates(
            Cost.through(alone_seconds),
            Cost.through({quarter.num_rows: fewer_seconds, rows: seconds}),
            Cost.through({quarter.num_rows: fewer_look, rows: look}),
        )
        placed = collected(analysed)
        again = conspect.spark.assign(frame.repartition(OTHER_PARTITIONS), folder / "out/project")
        running = pool.submit(collected, again)
        print("A worker was killed midway:", cluster.kill_a_worker_midway(running.done, OTHER_PARTITIONS))
        print(f"With that, and {OTHER_PARTITIONS} partitions, assign equals analyze:", running.result() == placed)

    with timing("One machine, assign", rows):
        alone = conspect.load(folder / "out/project", threads=CORES).assign(table)
    print("It equals Spark:", alone.select(COLUMNS).to_pydict() == placed)
    sizes = Counter(filter(None, placed["theme_id"]))
    themes = json.loads((folder / "out/result.json").read_text())["themes"]
    reported = {theme["id"]: theme["size"] for theme in themes if theme["level"] == "theme" and theme["size"]}
    print("The report's sizes are exact:", reported == sizes)
    print(corpora.describe_planted(labels, placed["theme_id"]))


if __name__ == "__main__":
    main()
