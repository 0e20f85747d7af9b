"""Measures the coding of mentions: second themes, tone and the watch list.

    python bench/coding.py [joins|endings|long_texts|tone|facts|languages|watch|alerts]... [-- OPTIONS FOR conspect run]

No label reaches the program. `alerts` prints the top of the list on real data, for reading.
"""

import itertools
import json
import random
import statistics
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import MULTILINGUAL, ROOT, conspect, print_table, read_csv
from corpora import Entry, documents, labelled

SIGNS = {"positive": 1, "negative": -1, "unclear": 0}
JOINTS = [" ", ". ", ", and ", " but "]
# With how many of their texts. The last needs the student.
WATCHED_SETS = {"nhs-patient-feedback": 2000, "hotel-reviews": 100, "airline-tweets": None, "reuters": 3000}


@dataclass
class Coded:
    """By text: its main theme and its mentions."""

    themes: list[str]
    mentions: list[list[dict[str, str]]]
    result: dict[str, Any]

    def themes_in(self, text: int) -> set[str]:
        return {self.themes[text], *(mention["theme_id"] for mention in self.mentions[text])} - {""}


def code(texts: Sequence[str], options: Sequence[str]) -> Coded:
    with tempfile.TemporaryDirectory() as work:
        source, out = Path(work, "in.jsonl"), Path(work, "out")
        source.write_text("".join(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts)))
        conspect("run", source, "--text", "text", "-o", out, *options)
        mentions: list[list[dict[str, str]]] = [[] for _ in texts]
        for mention in read_csv(out / "mentions.csv"):
            mentions[int(mention["id"])].append(mention)
        themes = [row["theme_id"] for row in read_csv(out / "documents.csv")]
        return Coded(themes, mentions, json.loads((out / "result.json").read_text()))


def share(truths: Sequence[bool]) -> str:
    return f"{sum(truths) / len(truths):.1%}"


def read_cases(name: str) -> list[list[str]]:
    lines = (ROOT / "bench" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def join(first: str, joint: str, second: str) -> str:
    return first + joint + second if joint == " " else first.rstrip(".?! ") + joint + second


def commonest(votes: list[tuple[str, str]]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label, theme in votes:
        if theme:
            counts[label][theme] += 1
    return {label: count.most_common(1)[0][0] for label, count in counts.items()}


def join_pairs(entries: Sequence[Entry], count: int) -> tuple[list[tuple[int, int]], list[str]]:
    pairs = [(at, at + 1) for at in range(0, len(entries) - 1, 2) if entries[at][1] != entries[at + 1][1]][:count]
    return pairs, [join(entries[a][0], JOINTS[at % len(JOINTS)], entries[b][0]) for at, (a, b) in enumerate(pairs)]


def score_joins(coded: Coded, pairs: list[tuple[int, int]], wanted: Sequence[str]) -> list[str]:
    """The joins are the last texts. `wanted` has a theme for each single text, or is empty where it has none."""
    first = len(coded.themes) - len(pairs)
    found = [
        (at % len(JOINTS), {wanted[a], wanted[b]} <= coded.themes_in(first + at))
        for at, (a, b) in enumerate(pairs)
        if wanted[a] and wanted[b]
    ]
    by_joint = [share([hit for used, hit in found if used == joint]) for joint in range(len(JOINTS))]
    return [share([hit for _, hit in found]), *by_joint]


def joins(options: list[str]) -> None:
    """A class's theme is the one that most of its single texts get; among joins alone, most of its halves."""
    entries = labelled("banking77")[:5000]
    labels = [label for _, label in entries]
    pairs, joined = join_pairs(entries, 1200)
    mixed = code([text for text, _ in entries] + joined, options)
    own = mixed.themes[: len(entries)]
    theme_of = commonest(list(zip(labels, own, strict=True)))
    of_class = [theme_of.get(label, "") for label in labels]
    rows = [
        ["Among singles: their classes' themes", *score_joins(mixed, pairs, of_class)],
        ["Among singles: the themes that each gets alone", *score_joins(mixed, pairs, own)],
    ]
    typical = [own[a] == of_class[a] and own[b] == of_class[b] for a, b in pairs]
    gains = [len(mixed.themes_in(text)) > 1 for text in range(len(entries))]

    pairs, joined = join_pairs(entries, len(entries))
    alone = code(joined, options)
    votes = []
    for (a, b), mentions in zip(pairs, alone.mentions, strict=True):
        votes += [(labels[a], mentions[0]["theme_id"]), (labels[b], mentions[-1]["theme_id"])]
    theme_of = commonest(votes)
    rows.append(
        ["Joins alone: their classes' themes", *score_joins(alone, pairs, [theme_of.get(x, "") for x in labels])]
    )
    print_table(["Both found", "All", *(f'"{joint}"' for joint in JOINTS)], rows)
    print(f"Pairs in which both texts, alone, get their classes' themes: {share(typical)}")
    print(f"Single texts that gain a second theme: {share(gains)}")
    print(f"Themes: {len(set(mixed.themes) - {''})} among singles, {len(set(alone.themes) - {''})} of joins alone")


def endings(options: list[str]) -> None:
    """Long texts, of which the first get a last paragraph from one class of another set."""
    entries = labelled("banking77")
    planted = [text.strip() for text, label in entries if label == entries[0][1]][:30]
    table = []
    for name, unit in itertools.product(["hotel-reviews", "bbc-news"], ["auto", "sentence"]):
        hosts = [row["text"] for row in documents(name)[:150]]
        texts = [f"{host}\n\n{end}".strip() for host, end in itertools.zip_longest(hosts, planted, fillvalue="")]
        coded = code(texts, ["--unit", unit, *options])
        own, others = Counter[str](), Counter[str]()
        for at, mentions in enumerate(coded.mentions):
            for mention in mentions:
                is_planted = at < len(planted) and int(mention["start"]) > len(hosts[at].encode())
                (own if is_planted else others)[mention["theme_id"]] += 1
        key = max(own.keys() - {""}, key=lambda theme: (own[theme], theme))
        quotes = next(theme["summary"] for theme in coded.result["themes"] if theme["id"] == key)
        quoted = sum(any(quote["text"] in end for end in planted) for quote in quotes)
        held = [f"{own[key]} of {own.total()}", str(others[key]), f"{quoted} of {len(quotes)}"]
        table.append([name, unit, *held])
    print_table(["Set", "--unit", "Planted mentions in one theme", "Its other mentions", "Its quotes planted"], table)


def long_texts(options: list[str]) -> None:
    """These texts have one subject each, by their labels, and none was planted."""
    table = []
    for name in ("bbc-news", "20newsgroups", "reuters"):
        texts = [text for text, _ in labelled(name, 3000)]
        coded = code(texts, options)
        sides = [theme["name"] for theme in coded.result["themes"] if theme["level"] == "theme" and not theme["size"]]
        gains = [len(coded.themes_in(text)) > 1 for text in range(len(texts))]
        table.append([name, share(gains), ", ".join(sides)])
    print_table(["Set", "Texts with a second theme", "Themes of last paragraphs"], table)


def score_signs(pairs: list[tuple[int, int]]) -> list[str]:
    """Balanced accuracy of what is marked, and the share unclear, from pairs of a truth and a verdict."""
    marked = [[verdict == side for truth, verdict in pairs if truth == side and verdict] for side in (1, -1)]
    accuracy = sum(sum(hits) / max(len(hits), 1) for hits in marked) / 2
    return [f"{accuracy:.1%}", share([verdict == 0 for _, verdict in pairs])]


def score_tone(coded: Coded, truths: Sequence[int]) -> list[str]:
    records, mentions = [], []
    for truth, own in zip(truths, coded.mentions, strict=True):
        if truth:
            signs = [SIGNS[mention["tone"]] for mention in own]
            records.append((truth, (sum(signs) > 0) - (sum(signs) < 0)))
            mentions += [(truth, sign) for sign in signs]
    return [str(len(records)), *score_signs(records), *score_signs(mentions)]


def criticality(row: dict[str, str]) -> int:
    if row["criticality"].lstrip("-") not in {"2", "3", "4", "5"} or row["label"] == "Couldn't be improved":
        return 0
    return -1 if row["criticality"].startswith("-") else 1


def tone(options: list[str]) -> None:
    truths: dict[str, Callable[[Any], int]] = {
        "app-store-reviews": lambda row: {1: -1, 5: 1}.get(row["rating"], 0),
        "nhs-patient-feedback": criticality,
        "airline-tweets": lambda row: SIGNS.get(row["sentiment"], 0),
    }
    table = []
    for name, truth in truths.items():
        rows = documents(name)
        table.append([name, *score_tone(code([row["text"] for row in rows], options), [truth(row) for row in rows])])
    print_table(["Set", "Records", "Balanced accuracy", "Unclear", "Of mentions", "Unclear"], table)


def facts(options: list[str]) -> None:
    table = []
    for name, count in [("bbc-news", 2225), ("d2cs-papers", 300), ("sib200-en", 1004)]:
        coded = code([row["text"] for row in documents(name)[:count]], options)
        unclear = share([mention["tone"] == "unclear" for own in coded.mentions for mention in own])
        themes = statistics.mean(len(coded.themes_in(text)) for text in range(len(coded.themes)))
        table.append([name, unclear, f"{themes:.2f}"])
    print_table(["Set", "Mentions unclear", "Themes in a text"], table)


def languages(options: list[str]) -> None:
    by_language: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for language, side, texts in read_cases("tone_cases.txt"):
        by_language[language] += [(text.strip(), SIGNS[side]) for text in texts.split("|")]
    table = []
    for language, own in by_language.items():
        coded = code([text for text, _ in own], ["--embedding-model", MULTILINGUAL, *options])
        table.append([language, *score_tone(coded, [sign for _, sign in own])[:3]])
    print_table(["Language", "Texts", "Balanced accuracy", "Unclear"], table)


def watch(options: list[str]) -> None:
    """Every other case stands in the middle of a long text. A run has few, as they are meant to be rare."""
    cases = read_cases("watch_cases.txt")
    table = []
    runs = 2
    for name, count in WATCHED_SETS.items():
        base = [row["text"] for row in documents(name)[:count]]
        choose = random.Random(0).sample
        hits: list[list[bool]] = [[], []]
        for run in range(runs):
            planted = [
                "\n".join([*choose(base, 3), text, *choose(base, 3)]) if at % 2 else text
                for at, (_, text) in enumerate(cases[run::runs])
            ]
            found = code(planted + base, options).result["watch"]["found"]
            listed = {int(alert["sources"][0]["document"]): alert["text"] for alert in found}
            for at, (_, text) in enumerate(cases[run::runs]):
                hits[at % 2].append(at in listed and listed[at] in text)
        table.append([name, str(len(base)), share(hits[0] + hits[1]), share(hits[0]), share(hits[1])])
    print_table(["Planted among", "Texts", "Recall", "Alone", "Inside a long text"], table)


def alerts(options: list[str]) -> None:
    for name in ["nhs-patient-feedback", "app-store-reviews", "airline-tweets"]:
        listed = code([row["text"] for row in documents(name)], options).result["watch"]["found"]
        print(f"{name}: {len(listed)} listed")
        for alert in listed[:20]:
            print(f"  {alert['closeness']:.2f} {alert['concern']}: {alert['text']!r}")


def main() -> None:
    suites = {suite.__name__: suite for suite in (joins, endings, long_texts, tone, facts, languages, watch, alerts)}
    arguments = [*sys.argv[1:], "--"]
    end = arguments.index("--")
    for name in arguments[:end] or suites:
        suites[name](arguments[end + 1 : -1])


if __name__ == "__main__":
    main()
