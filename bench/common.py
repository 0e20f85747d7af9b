"""What the benchmarks share: where things are, how to call the program, and how to print a table.

CONSPECT_BENCH_SHRINK=N makes the made-up inputs N times smaller, to try a script out.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/conspect"
DATA = Path(os.environ.get("CONSPECT_DATA", ROOT.parent / "shared/data"))
SHRINK = int(os.environ.get("CONSPECT_BENCH_SHRINK", "1"))
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def shrunk(size: int) -> int:
    return max(size // SHRINK, 1)


def work_folder(name: str = "") -> Path:
    """For what is slow to make, and is kept for the next run."""
    folder = ROOT / "build" / ("bench" if SHRINK == 1 else f"bench-{SHRINK}") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def conspect(*words: object, stdin: str = "") -> str:
    """What the program prints."""
    return subprocess.check_output([str(word) for word in (PROGRAM, *words, "-q")], input=stdin, text=True)


@dataclass
class Cost:
    seconds: float
    processor_seconds: float
    gigabytes: float


def timed(*command: object) -> tuple[Cost, str]:
    """Of the whole process, with what it printed."""
    # A child's peak memory starts at its parent's size, so a small process stands between.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print('\\0', time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)"
    )
    output = subprocess.check_output([sys.executable, "-S", "-c", measure, *map(str, command)], text=True)
    printed, _, cost = output.rpartition("\0")
    return Cost(*map(float, cost.split())), printed


def read_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_csv(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(1 << 30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells) + " |")


def print_with_mean(header: list[str], by_set: dict[str, list[float]], formats: list[str]) -> None:
    rows = by_set | {"Mean": [statistics.mean(column) for column in zip(*by_set.values(), strict=True)]}
    print_table(["Set", *header], [[name, *map(format, values, formats)] for name, values in rows.items()])
