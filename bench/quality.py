"""The quality of themes, summaries and `similar` counts on the sets in CONSPECT_DATA. No label reaches the program.

python bench/quality.py themes|languages|stability|student|summaries|similar [options for conspect]
"""

import json
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import corpora
from common import DATA, ROOT, conspect, print_with_mean, read_csv, read_lines, work_folder
from scores import adjusted_rand, themes_of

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


def find_themes(corpus: corpora.Corpus, *options: str) -> list[str]:
    folder = corpus.path.with_suffix(".out")
    conspect("run", corpus.path, "-o", folder, *options)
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
    print_with_mean(["Another seed", "A tenth of the rows dropped"], rows, [".2f"] * 2)


def themes(sets: dict[str, Any], work: Path, options: list[str]) -> None:
    rows: dict[str, list[float]] = {}
    for name, first in sets.items():
        corpus = corpora.write(work / f"{name}.jsonl", corpora.labelled(name, first).copy)
        found = find_themes(corpus, *options)
        rows[name] = [adjusted_rand(corpus.labels(), found), len(set(found) - {""}), 1 - found.count("") / len(found)]
    print_with_mean(["ARI", "Themes", "Placed"], rows, [".3f", ".0f", ".1%"])


def thorough_themes(corpus: corpora.Corpus) -> list[str]:
    """After a plain run. On long texts `--thorough` spends most of its time on the sentences of summaries, so there
    the themes are drawn from its vectors of the texts alone, which are kept."""
    method = json.loads((corpus.path.with_suffix(".out") / "result.json").read_text())["method"]
    if not method["student"] or method["ignored"]:
        return find_themes(corpus, "--thorough")
    vectors = corpus.path.with_suffix(".npy")
    if not vectors.exists():
        conspect("embed", corpus.path, "-o", vectors, "--thorough")
    return find_themes(corpus, "--vectors", str(vectors))


def student() -> None:
    """What the student and int8 arithmetic cost in ARI: on the suite, and on all of 20newsgroups."""
    work = work_folder("student")

    def compare(corpus: corpora.Corpus) -> list[float]:
        plain = adjusted_rand(corpus.labels(), find_themes(corpus))
        return [plain, adjusted_rand(corpus.labels(), thorough_themes(corpus))]

    sets = {
        name: corpora.write(work / f"{name}.jsonl", corpora.labelled(name, first).copy)
        for name, first in THEME_SETS.items()
    }
    print_with_mean(["Default", "--thorough"], {name: compare(corpus) for name, corpus in sets.items()}, [".3f"] * 2)
    print("| all of 20newsgroups | {:.3f} | {:.3f} |".format(*compare(corpora.newsgroups())))


def summarize(rows: list[dict[str, str]], *options: str) -> dict[str, Any]:
    words = ["summarize", "-", "--text", "text", "--group-by", "set", "--format", "jsonl", *options]
    printed = conspect(*words, stdin="\n".join(map(json.dumps, rows)))
    return {group["group"]: group for group in map(json.loads, printed.splitlines())}


def rouge(name: str, summary_of: dict[str, str]) -> list[float]:
    """ROUGE-1 and ROUGE-2: the mean over a set's groups of the mean over their references."""
    from rouge_score.rouge_scorer import RougeScorer

    scorer, measure = RougeScorer(["rouge1", "rouge2"], use_stemmer=True), SUMMARY_SETS[name][1]
    scores = defaultdict(list)
    for reference in read_lines(DATA / "summaries" / name / "references.jsonl"):
        scores[reference["set"]].append(scorer.score(reference["summary"], summary_of[reference["set"]]))
    return [
        100 * statistics.mean(statistics.mean(getattr(each[kind], measure) for each in own) for own in scores.values())
        for kind in ("rouge1", "rouge2")
    ]


def summaries(options: list[str]) -> None:
    rows: dict[str, list[float]] = {}
    for name, (words, _) in SUMMARY_SETS.items():
        documents = read_lines(DATA / "summaries" / name / "documents.jsonl")
        groups = summarize(
            [{"set": row["set"], "text": row["text"]} for row in documents], "--words", str(words), *options
        )
        rows[name] = rouge(name, {key: group["summary"] for key, group in groups.items()})
    print_with_mean(["ROUGE-1", "ROUGE-2"], rows, [".1f", ".1f"])


def similar(options: list[str]) -> None:
    """Each pair is a group, in which the first sentence is repeated so that it is the one quoted."""
    pairs = read_csv(ROOT / "bench/similar_pairs.csv")
    texts = {
        (name, row["id"]): row["text"].encode()
        for name in {pair["set"] for pair in pairs}
        for row in corpora.documents(name)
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
        student()
    elif kind in ("summaries", "similar"):
        {"summaries": summaries, "similar": similar}[kind](options)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
