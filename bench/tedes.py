"""The figures of docs/tedes.md: ROUGE on MultiLing 2011, and times by the number of sentences.

python bench/tedes.py
"""

import itertools
import json
import re
import tempfile
from pathlib import Path

import corpora
from common import DATA, PROGRAM, conspect, print_table, shrunk, timed

MULTILING = DATA / "summaries/multiling2011-en"
SIZES = [shrunk(size) for size in (12_500, 25_000, 50_000, 100_000)]
MEASURES = ["rouge-1", "rouge-2", "rouge-su4"]
TOPICS = ["stc", "lingo"]


def rouge(topics: str, ranking: str) -> list[str]:
    options = ["--text", "text", "--group-by", "set", "--date", "date", "--words", "250", "--format", "jsonl"]
    options += ["--summarizer", "tedes", "--tedes-topics", topics, "--tedes-ranking", ranking]
    summaries = conspect("summarize", MULTILING / "documents.jsonl", *options)
    command = ["evaluate", "-", "--references", MULTILING / "references.jsonl", "--group-by", "set"]
    cells = [f"{topics}, {ranking}"]
    for stem in (["--stem"], []):
        mean = json.loads(conspect(*command, *stem, "--format", "json", stdin=summaries))
        cells.append(", ".join(f"{100 * mean['mean'][name]['recall']:.1f}" for name in MEASURES))
    return cells


def times(work: Path) -> list[list[str]]:
    texts = (text for name in ("bbc-news", "20newsgroups") for text, _ in corpora.labelled(name))
    sentences = [(part, "") for text in texts for part in re.split(r"(?<=[.!?])\s+", text) if len(part.split()) > 3]
    paths = [corpora.write(work / f"{size}.jsonl", sentences[:size].copy).path for size in SIZES]
    options = ("--summarizer", "tedes", "--threads", 1, "-q", "--tedes-topics")
    return [
        [topics, *(f"{timed(PROGRAM, 'summarize', path, *options, topics)[0].seconds:.1f}" for path in paths)]
        for topics in TOPICS
    ]


if __name__ == "__main__":
    settings = itertools.product(TOPICS, ["tensor", "tf-idf"])
    print_table(["Topics, ranking", "Stemmed", "Unstemmed"], [rouge(*setting) for setting in settings])
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Sentences", *(f"{size:,}" for size in SIZES)], times(Path(folder)))
