"""Runs a peer with its default settings, for speed.py, and prints its themes as JSON.

peers.py bertopic TEXTS.jsonl
peers.py evoc TEXTS.jsonl VECTORS.npy     also prints the seconds of a warm fit
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from common import ENGLISH, read_lines


def bertopic(texts: str) -> tuple[Any, dict[str, float]]:
    from bertopic import BERTopic

    return BERTopic(embedding_model=ENGLISH).fit_transform([row["text"] for row in read_lines(Path(texts))])[0], {}


def evoc(_texts: str, vectors: str) -> tuple[Any, dict[str, float]]:
    from evoc import EVoC

    rows = np.load(vectors)
    EVoC(random_state=0).fit_predict(rows[:5000])  # compiles its kernels
    start = time.perf_counter()
    labels = EVoC(random_state=0).fit_predict(rows)
    return labels, {"seconds": time.perf_counter() - start}


if __name__ == "__main__":
    found, extra = evoc(*sys.argv[2:]) if sys.argv[1] == "evoc" else bertopic(*sys.argv[2:])
    print(json.dumps({"themes": [str(label) if label >= 0 else "" for label in found], **extra}))
