"""The benchmarks' texts. A corpus is written once into a work folder: the texts, and apart from them their labels.

WordNet needs Debian's wordnet-base. The million texts are made from it, each of two entries of one class.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import DATA, ROOT, SHRINK, read_csv, read_lines, shrunk, work_folder

WORDNET = Path("/usr/share/wordnet")
PLANTED = "planted"
Entry = tuple[str, str]  # a text and its label


@dataclass
class Corpus:
    path: Path

    def labels(self) -> list[str]:
        return self.path.with_suffix(".labels").read_text().splitlines()


def write(path: Path, entries: Callable[[], Iterable[Entry]]) -> Corpus:
    if not path.with_suffix(".labels").exists():
        labels = []
        with path.open("w", encoding="utf-8") as file:
            for number, (text, label) in enumerate(entries()):
                print(json.dumps({"id": f"d{number}", "text": text}), file=file)
                labels.append(label)
        path.with_suffix(".labels").write_text("\n".join(labels))
    return Corpus(path)


def documents(name: str) -> list[Any]:
    return read_lines(DATA / "themes" / name / "documents.jsonl")


def texts_of(name: str) -> list[str]:
    return [row["text"] for row in documents(name)]


def example_texts() -> list[str]:
    return [row["feedback"] for row in read_csv(ROOT / "examples/feedback.csv")]


def labelled(name: str, first: int | None = None) -> list[Entry]:
    rows = documents(name)[:first]
    return [(row["text"], row["label"]) for row in rows if row.get("label") and row["text"].strip()]


def glosses() -> Iterator[Entry]:
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text(encoding="latin-1").splitlines()[::SHRINK]:
            fields, bar, gloss = line.partition(" | ")
            if bar and not line.startswith(" "):
                _, category, _, _, word, *_ = fields.split()
                yield f"{word.replace('_', ' ')}: {gloss.strip()}", f"{part}.{category}"


def pairs_with_a_planted_subject() -> Iterator[Entry]:
    entries = list(glosses())
    peers = defaultdict(list)
    for text, label in entries:
        peers[label].append(text)
    choose = random.Random(0).choice
    for number in range(shrunk(999_700)):
        text, label = entries[number % len(entries)]
        yield f"{text}. {choose(peers[label])}.", label
    lost_bags = [
        text for text, label in labelled("airline-tweets") if "lost luggage" in label.lower().replace("_", " ")
    ]
    yield from ((text, PLANTED) for text in lost_bags[:300])


def short() -> Corpus:
    return write(work_folder() / "short.jsonl", lambda: labelled("banking77", 1000))


def newsgroups() -> Corpus:
    return write(work_folder() / "newsgroups.jsonl", lambda: labelled("20newsgroups"))


def wordnet() -> Corpus:
    return write(work_folder() / "wordnet.jsonl", glosses)


def million() -> Corpus:
    return write(work_folder() / "million.jsonl", pairs_with_a_planted_subject)


def describe_planted(labels: list[str], themes: list[str]) -> str:
    planted = [theme for theme, label in zip(themes, labels, strict=True) if label == PLANTED]
    counts = Counter(filter(None, planted))
    if not counts:
        return f"None of the {len(planted)} planted texts has a theme"
    theme, found = counts.most_common(1)[0]
    return f"{found} of the {len(planted)} planted texts are in one theme, which has {themes.count(theme)} in all"
