"""The corpora of speed.py. Each is written once into a work folder: the texts, and apart from them their labels.

WordNet needs Debian's wordnet-base. The million texts are made from it, each of two entries of one class.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe import DATA

WORDNET = Path("/usr/share/wordnet")
PLANTED = "planted"
Entry = tuple[str, str]  # a text and its label


@dataclass
class Corpus:
    path: Path

    def labels(self) -> list[str]:
        return self.path.with_suffix(".labels").read_text().splitlines()


def read_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, entries: Callable[[], Iterable[Entry]]) -> Corpus:
    if not path.with_suffix(".labels").exists():
        labels = []
        with path.open("w", encoding="utf-8") as file:
            for number, (text, label) in enumerate(entries()):
                print(json.dumps({"id": f"d{number}", "text": text}), file=file)
                labels.append(label)
        path.with_suffix(".labels").write_text("\n".join(labels))
    return Corpus(path)


def labelled(name: str, first: int | None = None) -> list[Entry]:
    rows = read_lines(DATA / "themes" / name / "documents.jsonl")[:first]
    return [(row["text"], row["label"]) for row in rows if row.get("label") and row["text"].strip()]


def glosses() -> Iterator[Entry]:
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text(encoding="latin-1").splitlines():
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
    for number in range(999_700):
        text, label = entries[number % len(entries)]
        yield f"{text}. {choose(peers[label])}.", label
    lost_bags = [
        text for text, label in labelled("airline-tweets") if "lost luggage" in label.lower().replace("_", " ")
    ]
    yield from ((text, PLANTED) for text in lost_bags[:300])


def short(work: Path) -> Corpus:
    return write(work / "short.jsonl", lambda: labelled("banking77", 1000))


def newsgroups(work: Path) -> Corpus:
    return write(work / "newsgroups.jsonl", lambda: labelled("20newsgroups"))


def wordnet(work: Path) -> Corpus:
    return write(work / "wordnet.jsonl", glosses)


def million(work: Path) -> Corpus:
    return write(work / "million.jsonl", pairs_with_a_planted_subject)


def describe_planted(corpus: Corpus, themes: list[str]) -> str:
    planted = [theme for theme, label in zip(themes, corpus.labels(), strict=True) if label == PLANTED]
    theme, found = Counter(theme for theme in planted if theme).most_common(1)[0]
    return f"{found} of the {len(planted)} planted texts are in one theme, which has {themes.count(theme)} in all"
