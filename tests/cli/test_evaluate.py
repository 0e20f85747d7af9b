"""`conspect evaluate`: themes against labels, and summaries against references."""

import json
from pathlib import Path

import pytest

WORDNET = Path("/usr/share/wordnet")
LABELS = "aaaabbbbcc"
THEMES = ["t1", "t1", "t1", "", "t2", "t2", "t1", "", "t3", "t3"]


def write_lines(file, objects):
    file.write_text("".join(json.dumps(item) + "\n" for item in objects))
    return file


@pytest.fixture
def scores(conspect):
    return lambda *arguments, **more: json.loads(conspect("evaluate", *arguments, "--format", "json", **more).stdout)


@pytest.fixture
def result(tmp_path):
    """A run's folder whose input had its labels in a column named "theme"."""
    rows = [f"r{n},{theme},,,{'' if theme else 'unplaced'},{LABELS[n]}" for n, theme in enumerate(THEMES)]
    rows += ["r10,,,,set aside: blank,a", "r11,t1,,,,"]
    (tmp_path / "documents.csv").write_text("\n".join(["id,theme_id,theme,fit,note,theme_input", *rows, ""]))
    return tmp_path


# ARI, AMI and NMI were recorded from scikit-learn 1.9.1.
@pytest.mark.parametrize(
    ("rule", "scored", "expected"),
    [
        ("separate", 10, [0.3283582090, 0.4163702711, 0.6572250839, 0.7]),
        ("together", 10, [0.2857142857, 0.3486188191, 0.5792441903, 0.8]),
        ("omit", 8, [0.5454545455, 0.6218214431, 0.7550042925, 0.875]),
    ],
)
def test_unplaced_records_count_by_the_rule(scores, result, rule, scored, expected):
    found = scores(result, "--label", "theme", "--unplaced", rule)
    assert [found[name] for name in ("ari", "ami", "nmi", "purity")] == pytest.approx(expected, abs=1e-9)
    counts = [found[name] for name in ("records", "unlabelled", "blank", "unplaced", "scored", "labels", "themes")]
    assert counts == [12, 1, 1, 2, scored, 3, 3]


def test_labels_may_come_from_another_file(scores, result):
    labels = [{"key": f"r{n}", "truth": label} for n, label in enumerate(LABELS + "a")]
    file = write_lines(result / "labels.jsonl", reversed(labels))
    joined = scores(result / "documents.csv", "--label", "truth", "--label-file", file, "--id", "key")
    assert joined == scores(result, "--label", "theme") | {"label_column": "truth"}


def test_text_says_how_records_counted(conspect, result):
    text = conspect("evaluate", result, "--label", "theme").stdout
    assert "10 of 12 records" in text
    assert "2 without a theme: each a group of its own" in text
    assert "Purity   0.7000" in text


def test_a_real_run_is_scored_both_ways(conspect, scores, example, tmp_path):
    conspect("run", example, "-o", tmp_path / "out", "--embedding-model", "lexical")
    assert scores(tmp_path / "out", "--label", "theme_id")["ari"] == 1
    assert scores(tmp_path / "out", "--label", "rating")["labels"] == 5
    quotes = json.loads((tmp_path / "out/result.json").read_text())["summary"]
    (tmp_path / "same.txt").write_text("\n".join(quote["text"] for quote in quotes))
    assert scores(tmp_path / "out", "--references", tmp_path / "same.txt")["mean"]["rouge-l"]["f1"] == 1


def test_text_files_in_any_script(conspect, scores, tmp_path):
    for name, text in {"own": "החדר היה שקט מאוד", "a": "החדר היה רועש", "b": "[חדר] שקט, נקי וזול"}.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    arguments = [tmp_path / "own.txt", "--references", tmp_path / "a.txt", tmp_path / "b.txt"]
    assert scores(*arguments)["mean"]["rouge-1"] == pytest.approx({"recall": 3 / 7, "precision": 3 / 8, "f1": 0.4})
    assert "ROUGE-1     0.4286     0.3750   0.4000" in conspect("evaluate", *arguments).stdout


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_groups_of_summarize_meet_their_references(conspect, tmp_path, form):
    texts = [
        {"shop": n, "text": text} for n, text in enumerate(["Parcels arrived late.", "Kind staff.", "Low prices."])
    ]
    options = ["--group-by", "shop", "--text", "text", "--summarizer", "tedes", "--format", form]
    summaries = conspect("summarize", write_lines(tmp_path / "texts.jsonl", texts), *options).stdout.encode()
    references = [{"shop": 0, "summary": "parcel arrives late"}, {"shop": 1, "summary": ["rude staff"]}]
    options = ["--references", write_lines(tmp_path / "references.jsonl", references), "--group-by", "shop"]
    done = conspect("evaluate", "-", *options, "--stem", "--format", "jsonl", stdin=summaries)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["group"], line["rouge-1"]["recall"]) for line in lines] == [("0", 1), ("1", 0.5)]
    assert '1 group without a reference, such as "2"' in done.stderr
    mean = json.loads(conspect("evaluate", "-", *options, "--format", "json", stdin=summaries).stdout)["mean"]
    assert mean["rouge-1"]["recall"] == pytest.approx((1 / 3 + 1 / 2) / 2)


def test_all_216_values_of_rouge_155(scores, data, tmp_path):
    cases = [json.loads(line) for line in (data / "summaries/rouge155/cases.jsonl").read_bytes().splitlines()]
    own = write_lines(tmp_path / "own.jsonl", ({"group": c["id"], "summary": c["candidate"]} for c in cases))
    references = ({"group": case["id"], "summary": text} for case in cases for text in case["references"])
    found = scores(own, "--references", write_lines(tmp_path / "references.jsonl", references), "--wordnet", WORDNET)
    errors = {
        (case["id"], measure, part): abs(summary[measure][part] - value)
        for case, summary in zip(cases, found["summaries"], strict=True)
        for measure, parts in case["expected"].items()
        for part, value in parts.items()
    }
    assert len(errors) == 216
    assert {place: error for place, error in errors.items() if error > 1e-4} == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "--label COL for themes, --references FILE"),
        ([".", "--label", "theme", "--references", "a.txt"], "excludes"),
        ([".", "--label", "theme", "--stem"], "--stem requires --references"),
        ([".", "--label", "absent"], "absent"),
        ([".", "--label", "fit"], "no record has both a label there and a theme"),
        ([".", "--label", "kind", "--label-file", "twice.jsonl"], 'the id "r1" two labels'),
        (["twice.jsonl", "--label", "kind"], 'no column "theme_id"'),
        (["a.txt", "--references", "absent.txt"], "absent.txt"),
        (["a.txt", "--references", "empty.txt"], "empty.txt holds no summary"),
        (["a.txt", "--references", "cut.jsonl"], "cut.jsonl, line 2 is not JSON"),
        (["a.txt", "--references", "twice.jsonl"], "twice.jsonl, line 1 has no summary"),
        (["a.txt", "--references", "grouped.json"], "--group-by"),
        (["a.txt", "--references", "documents.csv"], "JSON, JSON Lines or plain text"),
        (["a.txt", "--references", "a.txt", "--wordnet", "."], "it has no adj.exc"),
    ],
)
def test_errors_name_the_fault(conspect, result, arguments, message):
    write_lines(result / "twice.jsonl", [{"id": "r1", "kind": "x"}, {"id": "r1", "kind": "y"}])
    write_lines(result / "grouped.json", [{"group": "g", "summary": "words"}])
    for name, text in {"a.txt": "some words", "empty.txt": "\n", "cut.jsonl": '{"summary": "a"}\n{"summ'}.items():
        (result / name).write_text(text)
    done = conspect("evaluate", *arguments, check=False, cwd=result)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
