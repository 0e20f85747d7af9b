import json
import random

import numpy as np
import pytest
from runs import LEXICAL, Run, read_csv, subject, write_csv, write_texts

THREE = subject("food") + subject("login") + subject("parking")
STRAYS = ["Saturn has many moons.", "The violin sonata is in D minor.", "Glaciers carved these valleys."]
FILES = ["conspect.db", "documents.csv", "mentions.csv", "report.html", "result.json", "summary.md"]


def test_three_subjects_give_three_themes_and_strays_stay_out(conspect, tmp_path):
    run = Run(conspect, tmp_path, THREE + STRAYS)
    assert [len(run.theme_ids(start, start + 30)) for start in (0, 30, 60)] == [1, 1, 1]
    assert len(run.themes) == 3
    assert [row["note"] for row in run.rows[90:]] == ["unplaced"] * 3
    assert all(any(name.lower() in text.lower() for text in THREE) for name in run.names)
    assert all(theme["keywords"] and theme["summary"] for theme in run.themes)
    assert sorted(path.name for path in run.folder.iterdir()) == FILES


@pytest.mark.parametrize("model", [[], ["--embedding-model", "lexical"]])
@pytest.mark.parametrize(
    "texts", [THREE[:1], THREE[:60:30], THREE[::18], THREE[::3], ["Speed"] * 60, ["👍", "🎉", "the"]]
)
def test_tiny_corpora_get_a_report(conspect, tmp_path, texts, model):
    run = Run(conspect, tmp_path, texts, *model)
    assert run.themes and run.result["summary"]


@pytest.mark.parametrize("texts", [[], ["", " "], ["n/a", "-"]])
def test_no_text_is_a_clear_error(conspect, tmp_path, texts):
    done = conspect(
        "run", write_texts(tmp_path / "in.csv", texts), "--text", "text", "-o", tmp_path / "out", check=False
    )
    assert done.returncode == 2
    assert "in.csv" in done.stderr and not (tmp_path / "out").exists()


def test_twenty_thousand_texts_get_a_short_top_level_or_the_number_asked_for(conspect, tmp_path):
    draw = random.Random(1)
    words = [["".join(draw.choices("bdfgklmnprtvz", k=7)) for _ in range(12)] for _ in range(40)]
    texts = [" ".join(draw.sample(words[number % 40], 5)) for number in range(20_000)]
    found = Run(conspect, tmp_path, texts, *LEXICAL)
    assert 2 <= len(found.areas) <= 15 < len(found.themes)
    assert len(Run(conspect, tmp_path, texts, "--themes", 12, *LEXICAL).themes) == 12


@pytest.mark.parametrize("count", [1, 2, 7, 40])
def test_the_number_of_themes_can_be_set(conspect, tmp_path, count):
    assert len(Run(conspect, tmp_path, [*THREE, "Nothing"], "--themes", count).themes) == count


def test_more_themes_than_texts_is_refused(conspect, tmp_path):
    done = conspect(
        "run", write_texts(tmp_path / "in.csv", THREE[:3]), "--themes", 4, "-o", tmp_path / "out", check=False
    )
    assert done.returncode == 2 and "3 different texts" in done.stderr


def test_copies_are_counted_every_time_and_quoted_once(conspect, tmp_path):
    run = Run(conspect, tmp_path, THREE + ["Please bring back the yoga classes."] * 500)
    assert run.themes[0]["size"] == 500 and "yoga" in run.names[0].lower()
    assert [sentence["similar"] for sentence in run.themes[0]["summary"]] == [1]
    assert sum("yoga" in sentence["text"] for sentence in run.result["summary"]) == 1


def test_copies_of_one_line_are_one_theme(conspect, tmp_path):
    run = Run(conspect, tmp_path, ["The parking garage costs too much."] * 60)
    assert [(theme["size"], len(theme["summary"])) for theme in run.themes] == [(60, 1)]


def test_as_many_non_answers_as_answers_are_counted_and_move_nobody(conspect, tmp_path):
    plain = Run(conspect, tmp_path / "plain", THREE, *LEXICAL)
    noisy = Run(conspect, tmp_path / "noisy", THREE + ["n/a", "N/A", "NA", "-", "idk", "no comment"] * 15, *LEXICAL)
    assert noisy.rows[:90] == plain.rows and noisy.themes == plain.themes
    assert noisy.result["documents"]["set_aside"] == sum(noisy.result["set_aside"].values()) == 90


def test_non_answers_change_no_theme(conspect, tmp_path):
    plain = Run(conspect, tmp_path / "plain", THREE)
    noisy = Run(conspect, tmp_path / "noisy", THREE + ["n/a", "", "-", "Don't know", "Nothing", "no complaints"] * 4)
    for before, after in zip(plain.themes, noisy.themes[:3], strict=True):
        # Those who say "nothing" are in the base of the shares.
        assert after["mentioned"]["count"] == before["mentioned"]["count"]
        assert after | {"mentioned": before["mentioned"], "main": before["main"]} == before
    assert (noisy.names[3], noisy.themes[3]["size"]) == ("Nothing to report", 8)
    assert noisy.result["set_aside"] == {"blank": 4, "no words": 4, "not applicable": 4, "don't know": 4}


def test_links_handles_and_signatures_change_no_theme(conspect, tmp_path):
    wrappers = [
        "@acme {} https://example.com/t/1",
        "<p>{}</p>",
        "{}\n\nBest regards,\nFront Office\nExample Ltd",
        "{}\n> Hello",
    ]
    plain = Run(conspect, tmp_path / "plain", THREE)
    noisy = Run(conspect, tmp_path / "noisy", [wrappers[number % 4].format(text) for number, text in enumerate(THREE)])
    assert [row["theme"] for row in noisy.rows] == [row["theme"] for row in plain.rows]


def test_the_end_of_a_long_text_can_be_quoted(conspect, tmp_path):
    filler = " ".join(f"Item {number} of the agenda was noted." for number in range(400))
    texts = [f"{filler[start:]} The fire exit was blocked by heavy crates." for start in (0, 32, 64)]
    done = conspect("summarize", write_texts(tmp_path / "in.csv", texts), "--text", "text")
    assert "The fire exit was blocked by heavy crates." in done.stdout


@pytest.mark.parametrize("model", [[], ["--embedding-model", "lexical"]])
def test_bytes_do_not_depend_on_threads(conspect, example, tmp_path, model):
    for threads in (1, 2, 5):
        conspect("run", example, "-o", tmp_path / str(threads), "--threads", threads, *model)
    for name in FILES:
        assert len({(tmp_path / threads / name).read_bytes() for threads in "125"}) == 1, name


def test_row_order_changes_nothing(conspect, example, tmp_path):
    rows = read_csv(example)
    random.Random(1).shuffle(rows)
    shuffled = write_csv(tmp_path / "shuffled.csv", [row.values() for row in rows], rows[0].keys())
    results = [
        conspect("run", path, "-o", tmp_path / path.stem, "--format", "json").stdout for path in (example, shuffled)
    ]
    assert results[0] == results[1] == (tmp_path / "shuffled/result.json").read_text()


def test_summaries_keep_to_the_word_limit(conspect, tmp_path):
    run = Run(conspect, tmp_path, THREE, "--words", 12)
    for part in [*run.themes, run.result]:
        assert 0 < sum(len(sentence["text"].split()) for sentence in part["summary"]) <= 12


@pytest.mark.parametrize("kind", ["<f2", "<f4", ">f8", "fortran"])
def test_own_vectors_decide_the_themes(conspect, tmp_path, kind):
    vectors = np.random.default_rng(1).normal(size=(90, 16)) + 9 * np.eye(16)[np.arange(90) % 2]
    np.save(tmp_path / "own.npy", np.asfortranarray(vectors) if kind == "fortran" else vectors.astype(kind))
    run = Run(conspect, tmp_path, THREE, "--vectors", tmp_path / "own.npy")
    assert [len({row["theme_id"] for row in run.rows[start::2]}) for start in (0, 1)] == [1, 1]
    assert len(run.themes) == 2


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (np.ones((89, 4)), "89 rows for 90 records"),
        (np.ones(90), "shape"),
        (np.full((90, 4), np.nan), "NaN"),
        (np.full((90, 4), "a"), "floats"),
    ],
)
def test_unusable_vectors_are_refused(conspect, tmp_path, vectors, cause):
    np.save(tmp_path / "own.npy", vectors)
    source = write_texts(tmp_path / "in.csv", THREE)
    done = conspect("run", source, "--vectors", tmp_path / "own.npy", "-o", tmp_path / "out", check=False)
    assert done.returncode == 2 and cause in done.stderr


def test_each_group_cites_its_own_records(conspect, tmp_path):
    rows = [("a1", "a", "Too slow."), ("b1", "b", "Too slow."), ("c1", "c", "n/a")]
    source = write_csv(tmp_path / "in.csv", rows, ("id", "team", "text"))
    done = conspect("summarize", source, "--text", "text", "--group-by", "team", "--format", "jsonl")
    groups = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(group["group"], group["summary"]) for group in groups] == [
        ("a", "Too slow."),
        ("b", "Too slow."),
        ("c", ""),
    ]
    assert [group["sentences"][0]["sources"][0]["document"] for group in groups[:2]] == ["a1", "b1"]


def summary_of(conspect, folder, texts, *options):
    done = conspect("summarize", write_texts(folder / "in.csv", texts), "--text", "text", "--format", "json", *options)
    return json.loads(done.stdout)["sentences"]


@pytest.mark.parametrize("common", ["", "the delivery was late again on order "], ids=["varied", "all alike"])
def test_50000_sentences_give_a_summary_within_the_limit_and_without_repeats(conspect, tmp_path, common):
    draw = random.Random(1)
    texts = [
        common + " ".join(f"w{int(3000 ** draw.random())}" for _ in range(1 if common else 7)) + f" n{index}"
        for index in range(50_000)
    ]
    quotes = [sentence["text"] for sentence in summary_of(conspect, tmp_path, texts, "--words", 100, *LEXICAL)]
    assert 0 < len(" ".join(quotes).split()) <= 100
    assert len(set(quotes)) == len(quotes) and set(quotes) <= set(texts)


def test_similar_never_counts_the_opposite(conspect, tmp_path):
    texts = [
        f"The staff were {way}{word}." for way in ("", "not ") for word in ("friendly", "very friendly", "so friendly")
    ]
    sentences = summary_of(conspect, tmp_path, texts)
    assert sorted(sorted(sentence["similar_documents"]) for sentence in sentences) == [
        ["r0", "r1", "r2"],
        ["r3", "r4", "r5"],
    ]


def test_a_sizeable_opposite_opinion_is_kept_but_does_not_lead(conspect, tmp_path):
    quiet = [
        f"The {room} was {way} quiet at night."
        for room in ("room", "suite", "bedroom")
        for way in ("very", "so", "really", "nice and")
    ]
    noisy = [
        f"{noise} kept us awake in the room at night."
        for noise in ("Noise", "Street noise", "Loud noise", "Traffic noise", "Bar noise")
    ]
    first, second, *_ = summary_of(conspect, tmp_path, quiet + noisy + subject("food")[:6], "--words", 20)
    assert first["text"] in quiet and second["text"] in noisy


def test_a_bare_heading_that_many_give_does_not_end_the_summary(conspect, tmp_path):
    texts = ["Error messages"] * 60 + [f"{kind} error messages" for kind in ("Cryptic", "Vague", "Odd", "Long")] * 5
    texts += ["Debugging takes hours", "Debugging is hard to do", "The debugger is slow"]
    done = conspect("summarize", write_texts(tmp_path / "in.csv", texts), "--text", "text", "--format", "jsonl")
    assert "debug" in json.loads(done.stdout)["summary"].lower()


def test_several_inputs_are_not_credited_to_the_first(conspect, tmp_path):
    files = [write_texts(tmp_path / f"{name}.csv", subject(name)) for name in ("food", "login", "parking")]
    for count, named in ((2, "60 records from food.csv and login.csv"), (3, "90 records from food.csv and 2 more")):
        assert named in conspect("run", *files[:count], "-o", tmp_path / str(count), *LEXICAL).stdout
