"""Codebooks, added batches and foreign texts, on CONSPECT_DATA. Only a codebook shows labels to the program.

python bench/projects.py codebook|batches|student
"""

import json
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import corpora
import numpy as np
from common import conspect, read_csv, shrunk
from numpy.typing import NDArray


def write(path: Path, texts: dict[int, str]) -> Path:
    path.write_text("".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items()))
    return path


def unplaced(path: Path) -> float:
    return float(np.mean([not row["theme_id"] for row in read_csv(path)]))


def embed(source: Path) -> NDArray[np.float32]:
    if not source.with_suffix(".npy").exists():
        conspect(
            "embed", source, "--text", "text", "-o", source.with_suffix(".npy"), "--embedding-model", "all-MiniLM-L6-v2"
        )
    vectors: NDArray[np.float32] = np.load(source.with_suffix(".npy"))
    return vectors


def codebook(work: Path) -> None:
    """A text that is unplaced, or in a new theme, counts as wrong."""
    print("| Set | Nearest name | --codebook | In new themes |\n|---|---|---|---|")
    for name in ("banking77", "sib200-en"):
        entries = corpora.labelled(name)
        labels = [label.replace("_", " ") for _, label in entries]
        names = sorted(set(labels))
        source = write(work / f"{name}.jsonl", {key: text for key, (text, _) in enumerate(entries)})
        nearest = (embed(source) @ embed(write(work / f"{name}-names.jsonl", dict(enumerate(names)))).T).argmax(1)
        (work / "codes.txt").write_text("\n".join(names))
        conspect("run", source, "--codebook", work / "codes.txt", "-o", work / name, "--overwrite")
        found = [row["theme"] for row in read_csv(work / name / "documents.csv")]
        figures = [
            np.mean([names[index] == label for index, label in zip(nearest, labels, strict=True)]),
            np.mean([theme == label for theme, label in zip(found, labels, strict=True)]),
            np.mean([theme not in ["", *names] for theme in found]),
        ]
        print(f"| {name} | {' | '.join(f'{figure:.1%}' for figure in figures)} |", flush=True)


def add_five(work: Path, entries: list[corpora.Entry], seed: int) -> None:
    """A class turns up if a new theme has a third of its texts, and they are more than half of that theme."""
    chance = random.Random(seed)
    held = chance.sample(sorted({label for _, label in entries}), 5)
    is_later = [label in held or chance.random() < 0.15 for _, label in entries]
    first, second = (
        {key: text for key, (text, _) in enumerate(entries) if is_later[key] == later} for later in (False, True)
    )
    project = work / "banking77"
    conspect("run", write(work / "first.jsonl", first), "-o", project, "--overwrite")
    before = read_csv(project / "documents.csv")
    shutil.copytree(project, work / "grown", dirs_exist_ok=True)
    conspect("add", work / "grown", write(work / "second.jsonl", second))
    after = read_csv(work / "grown/documents.csv")
    new = {row["theme_id"] for row in after} - {row["theme_id"] for row in before} - {""}
    sizes = Counter(label for _, label in entries)
    found: set[str] = set()
    false = 0
    for theme in new:
        own = Counter(entries[int(row["id"])][1] for row in after if row["theme_id"] == theme)
        label, count = own.most_common(1)[0]
        false += label not in held
        if label in held and 2 * count > own.total() and 3 * count >= sizes[label]:
            found.add(label)
    moved = sum(old != now for old, now in zip(before, after, strict=False))
    print(f"| {seed} | {len(found)} | {len(new)} | {false} | {moved} |", flush=True)


def batches(work: Path) -> None:
    entries = corpora.labelled("banking77")
    print(
        "| Seed | Classes that turn up, of 5 | New themes | Of a known class | Old texts moved |\n|---|---|---|---|---|"
    )
    for seed in range(3):
        add_five(work, entries, seed)
    foreign = write(work / "foreign.jsonl", {key: text for key, (text, _) in enumerate(corpora.labelled("sib200-en"))})
    for name, source in (("news and travel sentences", foreign), ("the later batch", work / "second.jsonl")):
        conspect("assign", work / "banking77", source, "-o", work / "assigned.csv")
        print(f"assign leaves {unplaced(work / 'assigned.csv'):.1%} of {name} unplaced")


def student(work: Path) -> None:
    """A project of 4,000 news stories, which is enough text for a student, is given texts that it has not seen."""

    def shuffled(name: str) -> list[str]:
        texts = corpora.texts_of(name)
        random.Random(0).shuffle(texts)
        return [text for text in texts if text.strip()]

    project = work / "reuters"
    conspect("run", write(work / "news.jsonl", dict(enumerate(shuffled("reuters")[shrunk(200) : 4200]))), "-o", project)
    print("| Texts | Unplaced |\n|---|---|")
    for name in ("reuters", "banking77", "hotel-reviews", "nhs-patient-feedback", "sib200-en"):
        source = write(work / "unseen.jsonl", dict(enumerate(shuffled(name)[:200])))
        conspect("assign", project, source, "-o", work / "assigned.csv")
        print(f"| {name} | {unplaced(work / 'assigned.csv'):.1%} |", flush=True)


def main() -> None:
    kinds = {"codebook": codebook, "batches": batches, "student": student}
    if len(sys.argv) < 2 or sys.argv[1] not in kinds:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        kinds[sys.argv[1]](Path(scratch))


if __name__ == "__main__":
    main()
