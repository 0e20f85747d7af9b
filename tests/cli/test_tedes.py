"""`--summarizer tedes`, through the command."""

import csv
import json
import math
import random

import numpy as np
import pytest

CLUSTERINGS = ["stc", "lingo"]


@pytest.fixture
def tedes(conspect, tmp_path):
    """Summarizes records, offline and with no model in the cache."""

    def run(records, *options):
        file = tmp_path / "input.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        arguments = ["summarize", file, "--text", "text", "--summarizer", "tedes", "--format", "json", *options]
        return json.loads(conspect(*arguments, env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}).stdout)

    return run


@pytest.fixture(scope="module")
def records(example):
    with example.open(encoding="utf-8") as file:
        return [{"id": row["id"], "date": row["date"], "text": row["feedback"]} for row in csv.DictReader(file)]


def assert_exact_quotes(summary, records, words):
    texts = {record["id"]: record["text"].encode() for record in records}
    assert summary["sentences"]
    assert len(summary["summary"].split()) <= words
    for sentence in summary["sentences"]:
        (source,) = sentence["sources"]
        assert texts[source["document"]][source["start"] : source["end"]].decode() == sentence["text"]


@pytest.mark.parametrize("ranking", ["tensor", "tf-idf"])
@pytest.mark.parametrize("clustering", CLUSTERINGS)
def test_quotes_are_exact_and_ignore_row_order_and_threads(tedes, records, clustering, ranking):
    options = ["--tedes-topics", clustering, "--tedes-ranking", ranking, "--words", 80]
    summary = tedes(records, *options, "--threads", 1)
    assert_exact_quotes(summary, records, 80)
    assert tedes(records[::-1], *options, "--threads", 3) == summary


def test_quotes_come_by_date_and_then_by_position(tedes, records):
    texts = [" ".join(record["text"] for record in records[start::6][:20]) for start in range(6)]
    dates = ["2026-03-05", "", "2026-03-01", "2026-03-04", "2026-03-02", "2026-03-03"]
    documents = [{"id": f"d{index}", "date": dates[index], "text": texts[index]} for index in range(6)]
    sources = [s["sources"][0] for s in tedes(documents, "--date", "date", "--words", 400)["sentences"]]
    places = [(dates[int(source["document"][1])] or "undated", source["start"]) for source in sources]
    assert len(places) > 12
    assert places == sorted(places)


def test_rankings_are_sorted_and_bounded(tedes, records):
    rankings = tedes(records)["rankings"]
    assert rankings["totals"]["terms"] > 50
    for kind in ("topics", "terms", "documents"):
        scores = [entry["score"] for entry in rankings[kind]]
        assert len(scores) == min(50, rankings["totals"][kind])
        assert scores == sorted(scores, reverse=True)
        assert scores[-1] >= 0
    assert {entry["document"] for entry in rankings["documents"]} <= {record["id"] for record in records}


def test_rankings_equal_numpys_decomposition(tedes):
    """Each sentence is a topic's phrase, a comma and two other words, so the topics are known."""
    topics = ["solar panel", "river flood", "night train"]
    draw = random.Random(3)
    others = draw.sample([f"w{number}" for number in range(12)] * 3, 36)
    sentences = [(index % 3, draw.randrange(5), others[2 * index : 2 * index + 2]) for index in range(18)]
    terms = sorted(set(others) | set(" ".join(topics).split()))
    counts, flags, texts = np.zeros((len(terms), 5)), np.zeros((len(terms), 3)), [""] * 5
    for topic, document, words in sentences:
        texts[document] += f"{topics[topic].capitalize()}, {', '.join(words)}. "
        for word in topics[topic].split() + words:
            counts[terms.index(word), document] += 1
            flags[terms.index(word), topic] = 1
    tf = (counts > 0) + np.log(np.maximum(counts, 1))
    tensor = np.einsum("ij,ik->ijk", flags, tf * np.log(1 + 5 / (counts > 0).sum(axis=1, keepdims=True)))
    vectors = [np.linalg.svd(np.moveaxis(tensor, m, 0).reshape(tensor.shape[m], -1))[0][:, 0] for m in range(3)]
    for mode in [0, 1, 2] * 200:
        product = np.einsum("ijk,j,k", np.moveaxis(tensor, mode, 0), *(vectors[:mode] + vectors[mode + 1 :]))
        vectors[mode] = product / np.linalg.norm(product)

    documents = [{"id": f"d{index}", "text": text} for index, text in enumerate(texts)]
    rankings = tedes(documents, "--tedes-topics", "stc")["rankings"]
    modes = [
        ("terms", "term", terms),
        ("topics", "label", topics),
        ("documents", "document", [f"d{n}" for n in range(5)]),
    ]
    for (kind, key, names), vector in zip(modes, vectors, strict=True):
        found = {entry[key].lower(): entry["score"] for entry in rankings[kind]}
        assert found == pytest.approx(dict(zip(names, np.abs(vector), strict=True)), abs=2e-6)


def test_english_takes_suffix_trees(tedes, records):
    assert tedes(records) == tedes(records, "--tedes-topics", "stc") != tedes(records, "--tedes-topics", "lingo")


@pytest.mark.parametrize("name", ["sib200-ar", "sib200-he"])
def test_arabic_and_hebrew_take_lingo(tedes, data, name):
    lines = (data / "themes" / name / "documents.jsonl").read_text(encoding="utf-8").splitlines()
    records = [json.loads(line) for line in lines]
    summary = tedes(records)
    assert_exact_quotes(summary, records, 120)
    assert summary["rankings"]["totals"]["topics"] > 15
    assert summary == tedes(records, "--tedes-topics", "lingo")


@pytest.mark.parametrize("clustering", CLUSTERINGS)
@pytest.mark.parametrize(
    "texts", [["Late again."], ["Late again."] * 5, ["Red fox.", "Tall gate."], ["It is what it is."]]
)
def test_tiny_inputs_are_quoted_whole(tedes, clustering, texts):
    summary = tedes([{"text": text} for text in texts], "--tedes-topics", clustering)
    assert sorted(sentence["text"] for sentence in summary["sentences"]) == sorted(set(texts))
    assert all(math.isfinite(entry["score"]) for entry in summary["rankings"]["topics"])


@pytest.mark.parametrize("clustering", CLUSTERINGS)
def test_all_of_50000_sentences_take_part(tedes, clustering):
    draw = random.Random(1)
    texts = {" ".join(f"w{int(3000 ** draw.random())}" for _ in range(7)) + f" n{index}" for index in range(50_000)}
    records = [{"id": str(index), "text": text} for index, text in enumerate(sorted(texts))]
    summary = tedes(records, "--tedes-topics", clustering)
    assert_exact_quotes(summary, records, 120)
    assert summary["rankings"]["totals"]["documents"] == 50_000
    assert summary["rankings"]["totals"]["terms"] > 50_000


def test_run_gives_each_theme_its_rankings(conspect, example, records, tmp_path):
    conspect("run", example, "-o", tmp_path, "--summarizer", "tedes", "--embedding-model", "lexical")
    with (tmp_path / "documents.csv").open(encoding="utf-8-sig") as file:
        theme_of = {row["id"]: row["theme_id"] for row in csv.DictReader(file)}
    result = json.loads((tmp_path / "result.json").read_text())
    themes = [theme for theme in result["themes"] if theme["level"] == "theme"]
    assert themes
    for theme in themes:
        assert {theme_of[entry["document"]] for entry in theme["rankings"]["documents"]} == {theme["id"]}
        joined = " ".join(sentence["text"] for sentence in theme["summary"])
        assert_exact_quotes({"sentences": theme["summary"], "summary": joined}, records, 60)


def test_dates_do_not_choose_the_quotes_of_the_whole(conspect, records, tmp_path):
    def quotes(name, dates):
        file = tmp_path / f"{name}.jsonl"
        rows = (record | {"date": date} for record, date in zip(records, dates, strict=True))
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        options = ["--text", "text", "--date", "date", "--summarizer", "tedes", "--embedding-model", "lexical"]
        conspect("run", file, "-o", tmp_path / name, *options)
        return stored(name)

    def stored(name):
        return {sentence["text"] for sentence in json.loads((tmp_path / name / "result.json").read_text())["summary"]}

    dates = [record["date"] for record in records]
    chosen = quotes("forward", dates)
    assert len(chosen) > 3
    assert quotes("backward", dates[::-1]) == chosen
    conspect("edit", tmp_path / "backward", "rename", "t1", "First")
    assert stored("backward") == chosen


def test_its_options_need_it(conspect, example):
    done = conspect("summarize", example, "--tedes-topics", "lingo", check=False)
    assert done.returncode == 2
    assert "--summarizer tedes" in done.stderr
