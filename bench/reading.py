"""Times `conspect inspect` on CSV files of growing size, and on one long text, with its peak memory."""

import argparse
import csv
import itertools
import json
import tempfile
from pathlib import Path

from common import PROGRAM, ROOT, shrunk, timed

MEGABYTE = 1_000_000


def write_table(path: Path, megabytes: int) -> int:
    """Repeats the example's records under new ids, and returns how many were written."""
    with (ROOT / "examples/feedback.csv").open(newline="", encoding="utf-8") as example:
        header, *records = csv.reader(example)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        numbers = itertools.count(1)
        while file.tell() < shrunk(megabytes * MEGABYTE):
            writer.writerows([next(numbers), *record[1:]] for record in records)
    return next(numbers) - 1


def measure(path: Path, label: str, records: int) -> None:
    cost, printed = timed(PROGRAM, "inspect", path, "--format", "json", "--quiet")
    if json.loads(printed)["records"] != records:
        raise SystemExit(f"{label}: the records were not all read")
    elapsed, processor, peak = cost.seconds, cost.processor_seconds, 1000 * cost.gigabytes
    print(f"| {label} | {records:,} | {elapsed:.2f} s | {processor:.2f} s | {peak:,.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 100, 1000])
    arguments = parser.parse_args()
    print("| Input | Records | Elapsed | Processor | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.csv"
        for megabytes in arguments.megabytes:
            measure(path, f"{megabytes:,} MB CSV", write_table(path, megabytes))
        path.write_text("id,text\n1," + "and so on " * (MEGABYTE // 2) + "\n")
        measure(path, "one text of 5 MB, with no full stop", 1)


if __name__ == "__main__":
    main()
