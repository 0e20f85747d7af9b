"""Scores themes against labels, and vectors against each other."""

from pathlib import Path

import numpy as np
from common import read_csv
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def themes_of(folder: Path) -> list[str]:
    """By record; empty for one that has no theme."""
    return [row["theme_id"] for row in read_csv(folder / "documents.csv")]


def adjusted_rand(labels: list[str], themes: list[str]) -> float:
    """A text with no theme counts as a theme of its own, so that leaving out hard texts does not pay."""
    from sklearn.metrics import adjusted_rand_score

    alone = [theme or f"alone {number}" for number, theme in enumerate(themes)]
    return float(
        adjusted_rand_score(np.unique(labels, return_inverse=True)[1], np.unique(alone, return_inverse=True)[1])
    )


def cosines(first: Vectors, second: Vectors) -> NDArray[np.float64]:
    a, b = first.astype(np.float64), second.astype(np.float64)
    return np.asarray((a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1))
