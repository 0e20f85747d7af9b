"""Kills `run`, `add` and `edit` at random moments, and checks that the folder holds the old state or the new.

python bench/kills.py [KILLS [at-commit]]

The reports are compared as the kill left them, and again after `verify`, which must pass and leave no stray file.
Few random moments fall near the commit, so `at-commit` draws them from its start to the end of the job.
"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import PROGRAM, ROOT, shrunk

REPORTS = ["documents.csv", "mentions.csv", "report.html", "result.json", "summary.md", "workbook.xlsx"]


def state(folder: Path) -> list[bytes]:
    return [(folder / name).read_bytes() for name in REPORTS]


def strays(folder: Path) -> set[str]:
    kept = {*REPORTS, "conspect.db", "conspect-unfinished.db", "conspect-unfinished.db-wal"}
    return {path.name for path in folder.iterdir()} - kept


def start(words: list[object], sign: Path | None = None) -> subprocess.Popen[bytes]:
    """Returns once the file `sign` is there."""
    process = subprocess.Popen([str(word) for word in (PROGRAM, *words, "-q")], stdout=subprocess.DEVNULL)
    while sign and process.poll() is None and not sign.exists():
        time.sleep(0.0002)
    return process


def finish(words: list[object], sign: Path | None = None) -> float:
    process = start(words, sign)
    begun = time.perf_counter()
    if process.wait() != 0:
        sys.exit(f"failed: {words}")
    return time.perf_counter() - begun


def restore(original: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(original, folder)


def main() -> None:
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    work = Path(tempfile.mkdtemp())
    with (ROOT / "examples/feedback.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for name, part in (("first.csv", rows[:280]), ("second.csv", rows[280:])):
        with (work / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *part])
    original, folder = work / "original", work / "project"
    sign = folder / ".conspect-outgoing" if sys.argv[2:] == ["at-commit"] else None
    finish(["run", work / "first.csv", "-o", original, "--xlsx"])
    finish(["edit", original, "split", "t2"])
    jobs: dict[str, list[object]] = {
        "run": ["run", work / "first.csv", "-o", folder, "--xlsx", "--themes", 7, "--overwrite"],
        "add": ["add", folder, work / "second.csv"],
        "edit": ["edit", folder, "merge", "t1", "t3"],
        "undo": ["edit", folder, "undo"],
    }
    chance = random.Random(0)
    print("| Job | Kills | Old state | New state | Renamed by the next command | Broken |\n|---|---|---|---|---|---|")
    for name, words in jobs.items():
        restore(original, folder)
        seconds = finish(words, sign)
        states = [state(original), state(folder)]
        outcomes: Counter[str] = Counter()
        while outcomes.total() < shrunk(kills // len(jobs)):
            restore(original, folder)
            process = start(words, sign)
            time.sleep(chance.uniform(0, 1.1) * seconds)
            process.kill()
            if process.wait() == 0:
                continue
            left = state(folder)
            is_whole = start(["verify", folder]).wait() == 0 and state(folder) in states and not strays(folder)
            outcomes[
                "broken" if not is_whole else "late" if left != state(folder) else "old" if left == states[0] else "new"
            ] += 1
        counts = " | ".join(str(outcomes[outcome]) for outcome in ("old", "new", "late", "broken"))
        print(f"| {name} | {outcomes.total()} | {counts} |", flush=True)
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
