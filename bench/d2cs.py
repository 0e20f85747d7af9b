"""The experiments of the D2CS paper on the sets in CONSPECT_DATA, and the method's times. No label reaches the program.

python bench/d2cs.py experiments [SET...]   filter, prior edges, feedback, lambda, and hierarchical clustering
python bench/d2cs.py targets [SET...]       the program itself, with its defaults
python bench/d2cs.py times [TEXTS...]       on made-up texts of two WordNet entries each (Debian's wordnet-base)
python bench/d2cs.py recall [TEXTS...]      of the shortlist, on those texts
"""

import itertools
import json
import random
import shutil
import statistics
import sys
from collections import Counter
from pathlib import Path

import corpora
import numpy as np
from common import DATA, PROGRAM, print_table, read_lines, shrunk, timed, work_folder
from probe import Probe
from scores import adjusted_rand, themes_of

WORK = work_folder()
# By set: the seeds that a figure is the mean of.
SETS = {"d2cs-papers": 5, "reuters": 2, "20newsgroups": 1}
SIZES = ["2000", "20000", "200000"]
RECALL_TEXTS = 500
NO_CLUSTER = 2**32 - 1


def score(labels: list[str], themes: list[str]) -> list[float]:
    """Clusters, ARI and purity. A text with no theme is a cluster of its own for ARI, and a miss for purity."""
    commonest: dict[str, int] = {}
    for (theme, _), count in Counter(zip(themes, labels, strict=True)).items():
        if theme:
            commonest[theme] = max(commonest.get(theme, 0), count)
    return [len(commonest), adjusted_rand(labels, themes), sum(commonest.values()) / len(labels)]


def without_labels(name: str) -> tuple[Path, list[str]]:
    """The set's records that have a text, with the columns that link them."""
    rows = [row for row in corpora.documents(name) if row["text"].strip()]
    path = WORK / f"d2cs-{name}.jsonl"
    kept = ("id", "text", "authors", "institutions")
    path.write_text("".join(json.dumps({key: row[key] for key in kept if key in row}) + "\n" for row in rows))
    return path, [row["label"] for row in rows]


def prior_settings(corpus: Path) -> dict[str, dict[str, object]]:
    edges = DATA / "themes/d2cs-papers/edges.csv"
    ids = [row["id"] for row in read_lines(corpus)]
    chance = random.Random(0)
    lines = [",".join(chance.sample(ids, 2)) for _ in edges.read_text().splitlines()[1:]]
    (WORK / "random-edges.csv").write_text("\n".join(["source,target", *lines]))
    return {
        "Edges of authors and citations": {"edges": str(edges)},
        "Linked by authors": {"link_by": ["authors"]},
        "Linked by institutions": {"link_by": ["institutions"]},
        "As many random edges": {"edges": str(WORK / "random-edges.csv")},
    }


def try_settings(probe: Probe, labels: list[str], seeds: int, settings: dict[str, object]) -> list[str]:
    runs = []
    for seed in range(seeds):
        answer = probe.ask(cluster=settings | {"seed": seed})
        kept = answer["rounds"][answer["kept"]]
        themes = ["" if cluster == NO_CLUSTER else f"c{cluster}" for cluster in kept["clusters"]]
        runs.append([*score(labels, themes), kept["strict"], answer["kept"] + 1, answer["spared"]])
    means = map(format, map(statistics.mean, zip(*runs, strict=True)), [".1f", ".3f", ".3f", ".3f", ".1f", ".1%"])
    return [*means, f"{statistics.stdev(run[1] for run in runs):.3f}" if seeds > 1 else ""]


def hierarchical(probe: Probe, labels: list[str], clusters: int) -> list[list[str]]:
    """On the same encoder's vectors of the whole texts, cut at as many clusters as D2CS finds."""
    from scipy.cluster.hierarchy import fcluster, linkage

    file = WORK / "d2cs-vectors.bin"
    columns = probe.ask(vectors=str(file))["columns"]
    vectors = np.fromfile(file, np.float32).reshape(-1, columns)
    blocks = (vectors[start : start + 500] @ vectors.T for start in range(0, len(vectors), 500))
    cosines = np.concatenate(
        [row[index + 1 :].copy() for index, row in enumerate(itertools.chain.from_iterable(blocks))]
    )
    distances = np.sqrt(np.maximum(2 - 2 * cosines, 0))
    rows = []
    for method in ("ward", "average", "single"):
        themes = [f"c{cluster}" for cluster in fcluster(linkage(distances, method), clusters, "maxclust")]
        rows.append([f"Hierarchical, {method}", *map(format, score(labels, themes), [".0f", ".3f", ".3f"]), *[""] * 4])
    return rows


def experiments(name: str) -> None:
    corpus, labels = without_labels(name)
    settings: dict[str, dict[str, object]] = {"Defaults": {}, "No feedback": {"rounds": 1}}
    settings |= {f"No feedback, cut-offs of {cut:.1%}": {"rounds": 1, "cut": cut} for cut in (0, 0.025, 0.2)}
    settings["No feedback, whole-text vectors"] = {"rounds": 1, "cut": 0, "whole_texts": True}
    settings |= {f"Lambda {value}": {"lambda": value} for value in (0.2, 0.8, 1)}
    if name == "d2cs-papers":
        settings |= prior_settings(corpus)
    probe = Probe("d2cs_probe", corpus)
    rows = []
    for title, own in settings.items():
        rows.append([title, *try_settings(probe, labels, SETS[name], own)])
        print(*rows[-1], file=sys.stderr)
    rows += hierarchical(probe, labels, round(float(rows[0][1])))
    print_table([name, "Clusters", "ARI", "Purity", "Strict success", "Round kept", "Bags spared", "SD of ARI"], rows)
    print(f"\nRecall of the neighbours: {probe.ask(recall=RECALL_TEXTS)['recall']:.3f}\n", flush=True)


def run(corpus: Path, labels: list[str]) -> None:
    folder = corpus.with_suffix(".out")
    shutil.rmtree(folder, ignore_errors=True)  # a rerun would find its vectors there
    cost, _ = timed(PROGRAM, "run", corpus, "--text", "text", "--method", "d2cs", "-o", folder, "--quiet")
    clusters, ari, purity = score(labels, themes_of(folder))
    rounds = len(json.loads((folder / "result.json").read_text())["d2cs"]["rounds"])
    print(
        f"{corpus.stem}: {len(labels)} texts, {clusters} themes, ARI {ari:.3f}, purity {purity:.3f}, {rounds} rounds, "
        f"{cost.seconds:.1f} s, {cost.processor_seconds:.0f} s of processor time, {cost.gigabytes:.2f} GB",
        flush=True,
    )


def made_up(texts: str) -> corpora.Corpus:
    def entries() -> list[corpora.Entry]:
        pairs = list(itertools.islice(corpora.pairs_with_a_planted_subject(), 2 * 117_659))
        return random.Random(0).sample(pairs, shrunk(int(texts)))

    return corpora.write(WORK / f"d2cs-pairs-{texts}.jsonl", entries)


def main() -> None:
    kind, *names = sys.argv[1:] or [""]
    if kind == "experiments":
        for name in names or SETS:
            experiments(name)
    elif kind == "targets":
        for name in names or SETS:
            run(*without_labels(name))
    elif kind == "times":
        for corpus in map(made_up, names or SIZES):
            run(corpus.path, corpus.labels())
    elif kind == "recall":
        for corpus in map(made_up, names or SIZES):
            with Probe("d2cs_probe", corpus.path) as probe:
                print(f"{corpus.path.stem}: recall {probe.ask(recall=RECALL_TEXTS)['recall']:.3f}", flush=True)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
