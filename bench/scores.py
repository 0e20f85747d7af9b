"""Scores a run's themes against labels."""

import csv
from pathlib import Path

import numpy as np


def themes_of(folder: Path) -> list[str]:
    """By record; empty for one that has no theme."""
    csv.field_size_limit(1 << 30)
    with (folder / "documents.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["theme_id"] for row in csv.DictReader(file)]


def adjusted_rand(labels: list[str], themes: list[str]) -> float:
    """A text with no theme counts as a theme of its own, so that leaving out hard texts does not pay."""
    from sklearn.metrics import adjusted_rand_score

    alone = [theme or f"alone {number}" for number, theme in enumerate(themes)]
    return float(
        adjusted_rand_score(np.unique(labels, return_inverse=True)[1], np.unique(alone, return_inverse=True)[1])
    )
