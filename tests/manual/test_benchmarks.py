"""Every benchmark command in the manual is run on a little of each data set. Its figures mean nothing at that size."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from runs import read_csv, write_csv

ROOT = Path(__file__).resolve().parents[2]
MANUAL = "".join(page.read_text() for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))])
COMMANDS = list(dict.fromkeys(re.findall("`python (bench/[^`]+)`", MANUAL)))
SHRINK = 100
TEXTS = 150


def few_documents(path, cited):
    """Of all classes, with more of the first, and those that the labelled pairs cite."""
    rows = list(map(json.loads, path.open(encoding="utf-8")))
    of_first_class = [row for row in rows if row.get("label") == rows[0].get("label")]
    kept = {row["id"] for row in rows[:: len(rows) // TEXTS] + of_first_class[:20]} | cited
    return [row for row in rows if row["id"] in kept]


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def little_data(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    pairs = read_csv(ROOT / "bench/similar_pairs.csv")
    for path in data.glob("themes/*/documents.jsonl"):
        rows = few_documents(path, {pair[side] for pair in pairs for side in "ab" if pair["set"] == path.parent.name})
        write_lines(folder / path.relative_to(data), rows)
        if (edges := path.with_name("edges.csv")).exists():
            ids, links = {row["id"] for row in rows}, read_csv(edges)
            inside = [link.values() for link in links if {link["source"], link["target"]} <= ids]
            write_csv(folder / edges.relative_to(data), inside, links[0].keys())
    for documents in data.glob("summaries/*/documents.jsonl"):
        groups = sorted({json.loads(line)["set"] for line in documents.open(encoding="utf-8")})[:2]
        for path in documents.parent.glob("*.jsonl"):
            rows = map(json.loads, path.open(encoding="utf-8"))
            write_lines(folder / path.relative_to(data), [row for row in rows if row["set"] in groups])
    shutil.rmtree(ROOT / f"build/bench-{SHRINK}", ignore_errors=True)
    return folder


def test_the_manual_gives_a_command_for_every_benchmark():
    scripts = {f"bench/{path.name}" for path in (ROOT / "bench").glob("*.py") if "__main__" in path.read_text()}
    assert scripts - {"bench/peers.py"} == {command.split()[0] for command in COMMANDS}  # speed.py runs that one


@pytest.mark.skipif("CONSPECT_BENCH_PYTHON" not in os.environ, reason="needs the peers; run make test-bench")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_benchmark_runs_to_its_figures(command, little_data):
    done = subprocess.run(
        [os.environ["CONSPECT_BENCH_PYTHON"], *command.split()],
        cwd=ROOT,
        env=os.environ | {"CONSPECT_DATA": str(little_data), "CONSPECT_BENCH_SHRINK": str(SHRINK)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 or done.stderr.endswith("A target was missed\n"), done.stderr
    assert re.search(r"\d", done.stdout) and "nan" not in done.stdout.split()
