"""Conspect against BERTopic and EVoC, from a file to themes, side by side on this machine.

    python bench/speed.py [--rows A,B] [--quick]

A full run takes about 30 minutes, nearly all of it the peers'. It keeps their figures in build/bench, and
--quick runs only Conspect against those. WordNet and the million texts come from Debian packages; see corpora.py.
"""

import argparse
import json
import shutil
import sys
from dataclasses import asdict, dataclass

import corpora
from common import PROGRAM, ROOT, Cost, timed
from scores import adjusted_rand, themes_of

ROWS = ["short", "newsgroups", "wordnet", "million", "vectors", "threads"]


@dataclass
class Figures:
    seconds: float
    gigabytes: float
    ari: float
    themes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB, {self.themes} themes, ARI {self.ari:.3f}"


def scored(cost: Cost, corpus: corpora.Corpus, themes: list[str]) -> Figures:
    return Figures(cost.seconds, cost.gigabytes, adjusted_rand(corpus.labels(), themes), len(set(themes) - {""}))


def ours(corpus: corpora.Corpus, *options: object) -> Figures:
    folder = corpus.path.with_suffix(".out")
    shutil.rmtree(folder, ignore_errors=True)  # a rerun would find its vectors there
    cost, _ = timed(PROGRAM, "run", corpus.path, "-o", folder, "--quiet", *options)
    return scored(cost, corpus, themes_of(folder))


def peer(name: str, corpus: corpora.Corpus, quick: bool, *arguments: object) -> Figures:
    kept = corpus.path.with_suffix(f".{name}.json")
    if not (quick and kept.exists()):
        cost, printed = timed(sys.executable, ROOT / "bench/peers.py", name, corpus.path, *arguments)
        answer = json.loads(printed.splitlines()[-1])
        cost.seconds = answer.get("seconds", cost.seconds)
        kept.write_text(json.dumps(asdict(scored(cost, corpus, answer["themes"]))))
    return Figures(**json.loads(kept.read_text()))


def compare(row: str, quick: bool) -> tuple[Figures, Figures]:
    if row in ("short", "newsgroups", "wordnet"):
        corpus = getattr(corpora, row)()
        return ours(corpus), peer("bertopic", corpus, quick)
    if row == "threads":
        return ours(corpora.newsgroups(), "--threads", 2), ours(corpora.newsgroups(), "--threads", 1)
    wordnet = corpora.wordnet()
    if row == "million":
        million = corpora.million()
        figures = ours(million)
        print(corpora.describe_planted(million.labels(), themes_of(million.path.with_suffix(".out"))), file=sys.stderr)
        return figures, peer("bertopic", wordnet, True)
    vectors = wordnet.path.with_suffix(".npy")
    if not vectors.exists():
        timed(PROGRAM, "embed", wordnet.path, "-o", vectors, "--quiet")
    return ours(wordnet, "--vectors", vectors), peer("evoc", wordnet, quick, vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", default=",".join(ROWS))
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    print("| Row | Conspect | Peer | Times as fast |\n|---|---|---|---|")
    for row in arguments.rows.split(","):
        own, other = compare(row, arguments.quick)
        print(f"| {row} | {own} | {other} | {other.seconds / own.seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
