"""What reference.py and encoder.py share: Conspect's encoder as a Python object, and texts to give it."""

import csv
import functools
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("CONSPECT_DATA", ROOT.parent / "shared/data"))
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Vectors = NDArray[np.float32]


@functools.cache
def built_probe(name: str = "encoder_probe") -> str:
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", name], stdout=2, check=True)
    return str(ROOT / "build" / name)


class Probe:
    """A running build/encoder_probe, which is built if need be."""

    def __init__(self, model: str, precision: str, threads: int) -> None:
        command = [built_probe(), model, precision, str(threads)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, **request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def cosines(first: Vectors, second: Vectors) -> NDArray[np.float64]:
    a, b = first.astype(np.float64), second.astype(np.float64)
    return np.asarray((a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1))


def data_set(name: str) -> list[str]:
    """The texts of one of the sets in CONSPECT_DATA/themes; none if it is missing."""
    path = DATA / "themes" / name / "documents.jsonl"
    if not path.exists():
        return []
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def example_texts() -> list[str]:
    with (ROOT / "examples/feedback.csv").open(encoding="utf-8", newline="") as file:
        return [max(row, key=len) for row in list(csv.reader(file))[1:]]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells) + " |")
