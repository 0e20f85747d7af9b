"""How well themes' names stand for their texts: the share of texts whose nearest name, by embedding, is their own.

    python bench/names.py [SET...]

Conspect's names are set against BERTopic's, the four top words that it shows for a topic: both on Conspect's themes,
and on BERTopic's own topics. Unplaced texts are left out on both sides.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import corpora
import numpy as np
from bertopic import BERTopic
from bertopic.cluster import BaseCluster
from bertopic.dimensionality import BaseDimensionalityReduction
from common import ENGLISH, conspect, print_with_mean
from scores import Vectors, themes_of
from sentence_transformers import SentenceTransformer

SETS = ["banking77", "airline-tweets", "survey-r-dislikes", "polis-bowling-green", "sib200-en"]
FIRST_TEXTS = 3000


def recovered(encoder: SentenceTransformer, vectors: Vectors, themes: list[Any], names: dict[Any, str]) -> float:
    keys = list(names)
    nearest = (vectors @ np.asarray(encoder.encode([names[key] for key in keys])).T).argmax(axis=1)
    return float(np.mean([keys[at] == theme for at, theme in zip(nearest, themes, strict=True) if theme in names]))


def top_words(model: BERTopic) -> dict[int, str]:
    return {topic: " ".join(word for word, _ in words[:4]) for topic, words in model.get_topics().items() if topic >= 0}


def measure(name: str, encoder: SentenceTransformer, work: Path) -> list[float]:
    texts = [text for text in corpora.texts_of(name) if text.strip()][:FIRST_TEXTS]
    corpus = corpora.write(work / f"{name}.jsonl", lambda: ((text, "") for text in texts))
    conspect("run", corpus.path, "-o", work / name)
    conspect("embed", corpus.path, "-o", work / "all.npy")
    vectors = np.load(work / "all.npy")
    result = json.loads((work / name / "result.json").read_text())
    names = {theme["id"]: theme["name"] for theme in result["themes"] if theme["level"] == "theme"}
    themes = themes_of(work / name)

    numbers = {theme: number for number, theme in enumerate(names)}
    on_ours = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=BaseCluster())
    on_ours.fit(texts, vectors, y=[numbers.get(theme, -1) for theme in themes])
    on_its_own = BERTopic().fit(texts, vectors)
    peers = [recovered(encoder, vectors, model.topics_, top_words(model)) for model in (on_ours, on_its_own)]
    return [recovered(encoder, vectors, themes, names), *peers]


def main() -> None:
    encoder = SentenceTransformer(ENGLISH, device="cpu")
    with tempfile.TemporaryDirectory() as work:
        rows = {name: measure(name, encoder, Path(work)) for name in sys.argv[1:] or SETS}
    print_with_mean(["Conspect's names", "Top words, same themes", "Top words, BERTopic's topics"], rows, [".1%"] * 3)


if __name__ == "__main__":
    main()
