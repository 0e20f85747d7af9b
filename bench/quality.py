"""The quality of themes, summaries and `similar` counts on the sets in CONSPECT_DATA. No label reaches the program.

python bench/quality.py themes|languages|stability|student|summaries|similar [options for conspect]
"""

import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import corpora
from probe import DATA, ROOT
from scores import adjusted_rand, themes_of

PROGRAM = ROOT / "build/conspect"
# By set: how many of its lines.
THEME_SETS = dict.fromkeys(
    ["banking77", "bbc-news", "nhs-patient-feedback", "airline-tweets", "sib200-en", "d2cs-papers"]
) | {
    "20newsgroups": 6000,
    "reuters": 3000,
}
STABILITY_SETS = ["banking77", "bbc-news", "d2cs-papers"]
LANGUAGE_SETS = {"sib200-he": None, "sib200-ar": None, "thucnews-zh": 5000}
# By set: the word budget and the ROUGE measure of its own literature.
SUMMARY_SETS = {
    "multiling2011-en": (250, "recall"),
    "opinosis": (25, "fmeasure"),
    "amazon-fewsum": (55, "fmeasure"),
    "space": (85, "fmeasure"),
}


def print_table(heading: str, rows: dict[str, list[float]], formats: list[str]) -> None:
    rows["mean"] = [statistics.mean(column) for column in zip(*rows.values(), strict=True)]
    print(f"| Set | {heading} |\n|{'---|' * (len(formats) + 1)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(map(format, values, formats))} |")


def find_themes(corpus: corpora.Corpus, *options: str) -> list[str]:
    folder = corpus.path.with_suffix(".out")
    subprocess.run([PROGRAM, "run", corpus.path, "-o", folder, "-q", *options], check=True, stdout=subprocess.DEVNULL)
    return themes_of(folder)


def stability(work: Path, options: list[str]) -> None:
    """The ARI between a plain run and others. Unplaced texts count as in `themes`: each apart."""
    rows: dict[str, list[float]] = {}
    for name in STABILITY_SETS:
        entries = corpora.labelled(name)
        whole = corpora.write(work / f"{name}.jsonl", entries.copy)
        plain = [theme or f"unplaced {row}" for row, theme in enumerate(find_themes(whole, *options))]
        kept = sorted(random.Random(1).sample(range(len(entries)), len(entries) * 9 // 10))
        part = corpora.write(work / f"{name}-part.jsonl", [entries[row] for row in kept].copy)
        rows[name] = [
            adjusted_rand(plain, find_themes(whole, "--seed", "1", *options)),
            adjusted_rand([plain[row] for row in kept], find_themes(part, *options)),
        ]
    print_table("Another seed | A tenth of the rows dropped", rows, [".2f"] * 2)


def themes(sets: dict[str, Any], work: Path, options: list[str]) -> None:
    rows: dict[str, list[float]] = {}
    for name, first in sets.items():
        corpus = corpora.write(work / f"{name}.jsonl", corpora.labelled(name, first).copy)
        found = find_themes(corpus, *options)
        rows[name] = [adjusted_rand(corpus.labels(), found), len(set(found) - {""}), 1 - found.count("") / len(found)]
    print_table("ARI | Themes | Placed", rows, [".3f", ".0f", ".1%"])


def thorough_themes(corpus: corpora.Corpus) -> list[str]:
    """After a plain run. On long texts `--thorough` spends most of its time on the sentences of summaries, so there
    the themes are drawn from its vectors of the texts alone, which are kept."""
    method = json.loads((corpus.path.with_suffix(".out") / "result.json").read_text())["method"]
    if not method["student"] or method["ignored"]:
        return find_themes(corpus, "--thorough")
    vectors = corpus.path.with_suffix(".npy")
    if not vectors.exists():
        subprocess.run([PROGRAM, "embed", corpus.path, "-o", vectors, "--thorough", "-q"], check=True)
    return find_themes(corpus, "--vectors", str(vectors))


def student(work: Path) -> None:
    """What the student and int8 arithmetic cost in ARI: on the suite, and on all of 20newsgroups."""
    work.mkdir(parents=True, exist_ok=True)

    def compare(corpus: corpora.Corpus) -> list[float]:
        plain = adjusted_rand(corpus.labels(), find_themes(corpus))
        return [plain, adjusted_rand(corpus.labels(), thorough_themes(corpus))]

    sets = {
        name: corpora.write(work / f"{name}.jsonl", corpora.labelled(name, first).copy)
        for name, first in THEME_SETS.items()
    }
    print_table("Default | --thorough", {name: compare(corpus) for name, corpus in sets.items()}, [".3f"] * 2)
    print("| all of 20newsgroups | {:.3f} | {:.3f} |".format(*compare(corpora.newsgroups(work))))


def summarize(rows: list[dict[str, str]], *options: str) -> dict[str, Any]:
    command = [
        str(PROGRAM),
        "summarize",
        "-",
        "--text",
        "text",
        "--group-by",
        "set",
        "--format",
        "jsonl",
        "-q",
        *options,
    ]
    printed = subprocess.run(
        command, input="\n".join(map(json.dumps, rows)).encode(), check=True, stdout=subprocess.PIPE
    )
    return {group["group"]: group for group in map(json.loads, printed.stdout.splitlines())}


def summaries(options: list[str]) -> None:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    rows: dict[str, list[float]] = {}
    for name, (words, measure) in SUMMARY_SETS.items():
        documents = corpora.read_lines(DATA / "summaries" / name / "documents.jsonl")
        groups = summarize(
            [{"set": row["set"], "text": row["text"]} for row in documents], "--words", str(words), *options
        )
        scores = defaultdict(list)
        for reference in corpora.read_lines(DATA / "summaries" / name / "references.jsonl"):
            scores[reference["set"]].append(scorer.score(reference["summary"], groups[reference["set"]]["summary"]))
        rows[name] = [
            100
            * statistics.mean(
                statistics.mean(getattr(score[kind], measure) for score in own) for own in scores.values()
            )
            for kind in ("rouge1", "rouge2")
        ]
    print_table("ROUGE-1 | ROUGE-2", rows, [".1f", ".1f"])


def similar(options: list[str]) -> None:
    """Each pair is a group, in which the first sentence is repeated so that it is the one quoted."""
    with (ROOT / "bench/similar_pairs.csv").open() as file:
        pairs = list(csv.DictReader(file))
    texts = {
        (name, row["id"]): row["text"].encode()
        for name in {pair["set"] for pair in pairs}
        for row in corpora.read_lines(DATA / "themes" / name / "documents.jsonl")
    }
    rows = [
        {
            "set": str(number),
            "text": texts[pair["set"], pair[side]][int(pair[f"{side}_start"]) : int(pair[f"{side}_end"])].decode(),
        }
        for number, pair in enumerate(pairs)
        for side in "aaab"
    ]
    groups = summarize(rows, *options)
    for part in ("tuning", "held out"):
        verdicts = [
            (pair["same"] == "1", any(quote["similar"] > 1 for quote in groups[str(number)]["sentences"][:1]))
            for number, pair in enumerate(pairs)
            if pair["part"] == part
        ]
        right = verdicts.count((True, True))
        precision, recall = right / sum(said for _, said in verdicts), right / sum(same for same, _ in verdicts)
        print(f"{part}: {len(verdicts)} pairs, precision {precision:.0%}, recall {recall:.0%}")


def main() -> None:
    kind, *options = sys.argv[1:] or [""]
    if kind in ("themes", "languages"):
        with tempfile.TemporaryDirectory() as work:
            themes(THEME_SETS if kind == "themes" else LANGUAGE_SETS, Path(work), options)
    elif kind == "stability":
        with tempfile.TemporaryDirectory() as work:
            stability(Path(work), options)
    elif kind == "student":
        student(Path(options[0]) if options else ROOT / "build/bench/student")
    elif kind in ("summaries", "similar"):
        {"summaries": summaries, "similar": similar}[kind](options)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
