"""--method d2cs, as a user runs it."""

import csv
import json
import random
from collections import Counter

import numpy as np
import pytest
from mock_llm import MockLlm, error
from runs import Run, read_csv, subject, write_csv, write_texts

D2CS = ("--method", "d2cs")
LEXICAL = (*D2CS, "--embedding-model", "lexical")
OUTPUTS = ("result.json", "documents.csv", "summary.md", "report.html")
SUBJECTS = ("food", "login", "parking")
# Thirty on each subject, of three sentences each.
TEXTS = [" ".join(random.Random(number).sample(subject(name), 3)) for name in SUBJECTS for number in range(30)]
LONG_TEXT = " ".join(subject("parking"))


def subject_of(text):
    return max(SUBJECTS, key=lambda name: sum(sentence[1:] in text for sentence in subject(name)))


class Table:
    """A run on any table, without `Run`'s checks for quotes."""

    def __init__(self, conspect, folder, rows, *options, header=("id", "text")):
        folder.mkdir(exist_ok=True)
        self.folder = folder / "out"
        self.done = conspect(
            "run", write_csv(folder / "in.csv", rows, header), "--text", "text", "-o", self.folder, *options
        )
        self.result = json.loads((self.folder / "result.json").read_text())
        self.d2cs = self.result["d2cs"]
        self.theme_of = {row["id"]: row["theme_id"] for row in read_csv(self.folder / "documents.csv")}


def numbered(texts):
    return [(f"r{number}", text) for number, text in enumerate(texts)]


@pytest.mark.parametrize("summarizer", ["coverage", "tedes"])
def test_it_finds_the_subjects(conspect, tmp_path, summarizer):
    run = Run(conspect, tmp_path, [*TEXTS, "", "Nothing"], *D2CS, "--summarizer", summarizer, "--d2cs-neighbours", 10)
    assert [len(run.theme_ids(start, start + 30)) for start in (0, 30, 60)] == [1, 1, 1]
    assert [theme["size"] for theme in run.themes] == [30, 30, 30, 1]
    d2cs = run.result["d2cs"]
    assert (d2cs["judge"], d2cs["stop"], d2cs["sentences"]) == ("embedded", "unchanged", 270)
    assert 30 <= d2cs["filtered_sentences"] <= 40
    (only,) = d2cs["rounds"]
    assert (only["success_rate"]["strict"], only["amji"], only["balance"], only["fluency"]) == (
        1,
        1,
        pytest.approx(1),
        None,
    )
    assert [theme["id"] for theme in d2cs["themes"]] == ["t1", "t2", "t3"]


@pytest.mark.parametrize("model", [D2CS, LEXICAL])
@pytest.mark.parametrize("texts", [TEXTS[:1], TEXTS[29:31], TEXTS[::20], ["Nothing"], ["The.", "And so."]], ids=len)
def test_a_handful_of_texts(conspect, tmp_path, texts, model):
    run = Run(conspect, tmp_path, texts, *model)
    assert run.result["documents"]["placed"] == Run(conspect, tmp_path, texts, *model[2:]).result["documents"]["placed"]


@pytest.mark.parametrize("themes", [1, 2, 7, 91])
def test_the_number_of_themes_can_be_set(conspect, tmp_path, themes):
    assert len(Run(conspect, tmp_path, [*TEXTS, "Nothing"], *LEXICAL, "--themes", themes).themes) == themes


def test_own_vectors_decide_and_give_the_silhouette(conspect, tmp_path):
    vectors = np.eye(8)[np.arange(90) % 2] + np.random.default_rng(0).normal(0, 0.1, (90, 8))
    np.save(tmp_path / "own.npy", vectors)
    run = Run(conspect, tmp_path, TEXTS, *D2CS, "--vectors", tmp_path / "own.npy", "--themes", 2, "--d2cs-rounds", 1)
    assert len({(number % 2, row["theme_id"]) for number, row in enumerate(run.rows)}) == 2
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    distances, alike = 1 - units @ units.T, np.equal.outer(np.arange(90) % 2, np.arange(90) % 2)
    inside, outside = (distances * alike).sum(1) / 44, (distances * ~alike).sum(1) / 45
    assert run.result["d2cs"]["rounds"][0]["silhouette"] == pytest.approx(np.mean(1 - inside / outside), abs=1e-3)


def test_the_saved_model_places_texts_as_the_graph_did(conspect, tmp_path):
    run = Run(conspect, tmp_path, TEXTS, *LEXICAL, "--themes", 3)
    # The full stop goes, so that no text is known, and each is placed by the model.
    rows = csv.DictReader(
        conspect(
            "assign", run.folder, write_texts(tmp_path / "new.csv", [text[:-1] for text in TEXTS])
        ).stdout.splitlines()
    )
    assert [row["theme_id"] for row in rows] == [row["theme_id"] for row in run.rows]


def test_threads_and_row_order_change_nothing(conspect, example, tmp_path):
    texts = [max(row.values(), key=len) for row in read_csv(example)]
    rows = [(name, text, f"a{len(text)}") for name, text in numbered([*texts, *[""] * 5])]
    edges = [(f"r{number}", f"r{len(texts) + number % 5}") for number in range(12)]

    def run(name, threads):
        options = (
            "--threads",
            threads,
            "--link-by",
            "author",
            "--edges",
            write_csv(tmp_path / "edges.csv", edges, ("a", "b")),
        )
        return Table(conspect, tmp_path / name, rows, *LEXICAL, *options, header=("id", "text", "author"))

    first, second = run("one", 1), run("three", 3)
    assert all((first.folder / name).read_bytes() == (second.folder / name).read_bytes() for name in OUTPUTS)
    rows.reverse()
    edges.reverse()
    shuffled = run("reversed", 2)
    assert (shuffled.result, shuffled.theme_of) == (first.result, first.theme_of)


def test_the_filter_and_condensing_touch_only_the_distance(conspect, tmp_path):
    run = Run(conspect, tmp_path, [*TEXTS, LONG_TEXT], *LEXICAL, "--d2cs-long-text", 40, "--d2cs-no-filter")
    d2cs = run.result["d2cs"]
    assert (d2cs["condensed_texts"], d2cs["filtered_sentences"]) == (1, 0)
    assert 270 < d2cs["sentences"] <= 278
    assert run.rows[90]["text"] == LONG_TEXT and run.theme_ids(90, 91) <= run.theme_ids(60, 90)


@pytest.mark.parametrize(
    "content",
    [
        "source,target\nblank,r40\nr0,r1\n",
        "blank,r40,2\nr0,r1,1\n",
        "type;weight;target;source\nauthor;1,5;r40;blank\nauthor;;r0;r1\n",
        "paper,author\nblank,Ann Lee\nr40,Ann Lee\nr0,Bo\n",
        '[{"source": "blank", "target": "r40"}, {"source": "r0", "target": "r1"}]',
    ],
)
def test_an_empty_text_with_an_edge_is_clustered(conspect, tmp_path, content):
    (tmp_path / "edges").write_text(content)
    run = Table(
        conspect, tmp_path, [*numbered(TEXTS), ("blank", ""), ("alone", "")], *LEXICAL, "--edges", tmp_path / "edges"
    )
    assert run.theme_of["blank"] == run.theme_of["r40"] and not run.theme_of["alone"]
    assert run.result["documents"] == {"total": 92, "placed": 91, "unplaced": 0, "set_aside": 1}
    assert run.d2cs["prior_edges"] == 2
    sizes = {theme["id"]: theme["size"] for theme in run.result["themes"] if theme["level"] == "theme"}
    assert sizes == Counter(filter(None, run.theme_of.values())) and list(sizes.values()) == sorted(
        sizes.values(), reverse=True
    )


def test_heavy_edges_overrule_meaning_in_every_round(conspect, tmp_path):
    edges = write_csv(
        tmp_path / "edges.csv", [("r0", f"r{number}", 3) for number in range(60, 90)], ("source", "target", "weight")
    )
    run = Table(conspect, tmp_path, numbered(TEXTS), *LEXICAL, "--edges", edges, "--d2cs-lambda", 1, "--themes", 3)
    assert run.theme_of["r0"] == run.theme_of["r60"] != run.theme_of["r1"]


@pytest.mark.parametrize(
    ("own", "other", "edges"),
    [
        ("Lee, A.; Wu, B.", "WU,  b.|Li, A.", 2),
        ("rust, go", "['Go', 'c']", 2),
        ("N/A", "N/A", 0),
        ("Lee, A.; Wu", "Li, A.", 0),
    ],
)
def test_shared_values_link_records(conspect, tmp_path, own, other, edges):
    rows = [(*row, other if row[0] == "r40" else "") for row in numbered(TEXTS)] + [("blank", "", own)]
    run = Table(conspect, tmp_path, rows, *LEXICAL, "--link-by", "by", header=("id", "text", "by"))
    assert run.d2cs["prior_edges"] == edges
    assert run.theme_of["blank"] == (run.theme_of["r40"] if edges else "")
    assert ('--link-by "by": 2 links to 1 shared value' if edges else "links none") in run.done.stderr


@pytest.mark.parametrize(
    ("options", "edges", "complaint"),
    [
        (("--d2cs-lambda", "0.5"), None, "add --method d2cs"),
        (("--link-by", "id"), None, "add --method d2cs"),
        ((*LEXICAL, "--d2cs-lambda", "1.5"), None, "--d2cs-lambda 1.5: give a number from 0 to 1"),
        ((*LEXICAL, "--d2cs-resolution", "nan"), None, "--d2cs-resolution nan"),
        ((*LEXICAL, "--d2cs-cut-rare", "7,5"), None, "--d2cs-cut-rare 7,5"),
        ((*LEXICAL, "--judge-model", "big"), None, "--judge-model needs a language model"),
        ((*LEXICAL, "--link-by", "writer"), None, '--link-by "writer": there is no such column'),
        ((*LEXICAL, "--themes", "91"), None, "only 90 different texts"),
        ((*LEXICAL, "--edges", "missing.csv"), None, "missing.csv"),
        (LEXICAL, "source,target\nx,y\n", "none of its ids is a record's"),
        (LEXICAL, "source\nr1\n", "two columns"),
        (LEXICAL, "source,target\nr1,r2\nr1,\n", "edge 2 lacks an id"),
        (LEXICAL, "source,target,weight\nr1,r2,-1\n", 'edge 1 has the weight "-1"'),
    ],
)
def test_bad_options_and_edges_are_named(conspect, tmp_path, options, edges, complaint):
    if edges:
        (tmp_path / "edges.csv").write_text(edges)
        options = (*options, "--edges", tmp_path / "edges.csv")
    done = conspect("run", write_texts(tmp_path / "in.csv", TEXTS), "-o", tmp_path / "out", *options, check=False)
    assert done.returncode == 2 and complaint in done.stderr


def test_it_stays_out_of_the_default_outputs(conspect, tmp_path):
    run = Run(conspect, tmp_path, TEXTS, *LEXICAL[2:])
    assert "d2cs" not in run.result and "drawStars" not in run.file("report.html")


def test_evaluate_gives_the_rounds_purity_and_agreement(conspect, tmp_path):
    rows = [(*row, "x" if number < 40 else "y") for number, row in enumerate(numbered(TEXTS))]
    header = ("id", "text", "truth")
    three = Table(conspect, tmp_path / "3", rows, *LEXICAL, "--themes", 3, "--d2cs-label", "truth", header=header)
    one = Table(conspect, tmp_path / "1", rows[::-1], *LEXICAL, "--themes", 1, header=header)

    def evaluate(run, *options):
        return json.loads(conspect("evaluate", run.folder, "--format", "json", *options).stdout)

    assert evaluate(three)["d2cs"]["rounds"] == three.d2cs["rounds"]
    assert three.d2cs["rounds"][0]["purity"] == pytest.approx(80 / 90) and one.d2cs["rounds"][0]["purity"] is None
    for labels in ((), ("--label-file", tmp_path / "3/in.csv")):
        scores = evaluate(one, "--label", "truth", *labels)
        assert scores["purity"] == scores["d2cs"]["rounds"][0]["purity"] == pytest.approx(50 / 90)
    assert evaluate(three, "--against", one.folder)["against"] == {
        "records": 90,
        "amji": pytest.approx(1 / 3),
        "rounds": [pytest.approx(1 / 3)],
    }
    assert "Success, strict     1.0000" in conspect("evaluate", three.folder).stdout


def step_of(call):
    labels = dict(call.labelled)
    if call.properties in (["score"], ["rating"]):
        return call.properties[0]
    steps = {
        "Earlier attempt": "polish",
        "Draft": "refine",
        "Key sentences": "draft",
        "Text": "condense",
        "Test": "probe",
    }
    return next((step for label, step in steps.items() if label in labels), "prose")


def careful_reader(call):
    data = dict(call.labelled)
    if step_of(call) == "score":
        return {"score": 90 if subject_of(data["Summary"]) == subject_of(data["Text"]) else 10}
    return {"rating": {"rating": 4}, "condense": "Parking costs too much. The car park has few spaces."}.get(
        step_of(call)
    )


def with_model(conspect, tmp_path, answer, *options, texts=TEXTS):
    with MockLlm(answer) as llm:
        run = Table(conspect, tmp_path, numbered(texts), *LEXICAL, "--themes", 3, *llm.options, *options)
    return run, llm.calls


def test_each_model_has_its_part_and_a_rerun_is_free(conspect, tmp_path):
    options = (*LEXICAL, "--themes", 3, "--refine-model", "refiner", "--judge-model", "judge", "--d2cs-long-text", 40)
    with MockLlm(careful_reader) as llm:
        run = Table(conspect, tmp_path, numbered([*TEXTS, LONG_TEXT]), *options, *llm.options)
        calls = list(llm.calls)
        assert Table(conspect, tmp_path, numbered([*TEXTS, LONG_TEXT]), *options, *llm.options).result == run.result
        assert llm.calls == calls
    models = {
        "condense": "mock",
        "draft": "mock",
        "prose": "mock",
        "refine": "refiner",
        "score": "judge",
        "rating": "judge",
    }
    assert {(step_of(call), call.model) for call in calls} == {
        *models.items(),
        ("probe", "refiner"),
        ("probe", "judge"),
    }
    assert [call.texts for call in calls if step_of(call) == "condense"] == [[LONG_TEXT]]
    assert not any(sentence in call.instructions for call in calls for sentence in subject("food"))
    (only,) = run.d2cs["rounds"]
    assert (run.d2cs["judge"], only["success_rate"]["strict"], only["relevance"], only["fluency"]) == (
        "judge",
        1,
        pytest.approx(0.8),
        pytest.approx(0.8),
    )
    assert {
        sentence["kind"] for theme in run.result["themes"] if theme["level"] == "theme" for sentence in theme["summary"]
    } == {"written"}
    # The mock drafts by copying, and still no text is shown a sentence of its own.
    for call in filter(lambda call: step_of(call) == "score", calls):
        summary, text = call.texts
        assert not any(sentence in summary and sentence in text for name in SUBJECTS for sentence in subject(name))


@pytest.mark.parametrize(
    ("answer", "count"),
    [({"score": 0}, "tied"), ("I would rather not.", "failed_calls"), (error(400, "No"), "failed_calls")],
)
def test_a_useless_judge_fools_only_the_published_rate(conspect, tmp_path, answer, count):
    run, _ = with_model(
        conspect, tmp_path, lambda call: answer if step_of(call) == "score" else None, "--d2cs-rounds", 1
    )
    rate = run.d2cs["rounds"][0]["success_rate"]
    assert (rate["published"], rate["strict"], rate[count]) == (1, 0, rate["judged"])


def test_failed_steps_fall_back_on_quotes(conspect, tmp_path):
    run, calls = with_model(
        conspect, tmp_path, lambda call: "", "--judge", "embedded", "--d2cs-long-text", 40, texts=[*TEXTS, LONG_TEXT]
    )
    assert {step_of(call) for call in calls} == {"condense", "draft", "prose", "rating"}
    assert (run.d2cs["rounds"][0]["success_rate"]["strict"], run.d2cs["rounds"][0]["coherence"]) == (1, None)
    assert run.theme_of["r90"] == run.theme_of["r89"] and "did not condense 1 long text" in run.done.stderr


def test_the_limit_on_calls_holds(conspect, tmp_path):
    run, calls = with_model(conspect, tmp_path, careful_reader, "--llm-max-calls", 40)
    assert len(calls) == 40 and run.result["documents"]["placed"] == 90
    assert "never sent" in run.done.stderr and "without a verdict" not in run.done.stderr
    rate = run.d2cs["rounds"][0]["success_rate"]
    assert (rate["strict"], rate["failed_calls"]) == (1, 0) and 0 < rate["judged"] < 20
    assert losses(run) == [None] * 4


def losses(run):
    return [holder["prose"]["lost"] for holder in [run.result, *run.result["themes"]] if "prose" in holder]


def test_failures_on_one_summary_cost_no_other_theme_anything(conspect, tmp_path):
    def answer(call):
        is_poisoned = step_of(call) == "score" and subject_of(call.texts[0]) == "login"
        return error(403, "Blocked") if is_poisoned else careful_reader(call)

    run, _ = with_model(conspect, tmp_path, answer, "--d2cs-rounds", 1)
    rate = run.d2cs["rounds"][0]["success_rate"]
    assert losses(run) == [None] * 4 and rate["failed_calls"] > 8 and rate["passed"] > 30


def test_a_refusal_in_plain_words_stands_for_no_text_and_no_summary(conspect, tmp_path):
    def answer(call):
        refuses = step_of(call) in ("condense", "draft")
        return "I'm sorry, but I can't help with that parking request." if refuses else careful_reader(call)

    run, calls = with_model(conspect, tmp_path, answer, "--d2cs-long-text", 40, texts=[*TEXTS, LONG_TEXT])
    assert "did not condense 1 long text" in run.done.stderr and not any("sorry" in call.data for call in calls)


@pytest.mark.parametrize("option", ["--judge-model", "--refine-model"])
def test_a_wrong_second_model_is_named_before_any_text_is_sent(conspect, tmp_path, option):
    with MockLlm(lambda call: error(400, "typo is not a valid model ID") if call.model == "typo" else None) as llm:
        arguments = ("-o", tmp_path / "out", *LEXICAL, *llm.options, option, "typo")
        done = conspect("run", write_texts(tmp_path / "in.csv", TEXTS), *arguments, check=False)
    assert done.returncode == 2 and f"{option}: " in done.stderr and list(map(step_of, llm.calls)) == ["probe"]


@pytest.mark.parametrize(
    ("rewrite", "mark", "kept"),
    [("Many note that {}", 3, True), ("Many note that {}", 2, False), ("Many note 77 times that {}", 5, False)],
)
def test_a_rewrite_is_kept_only_if_it_passes_the_screen_and_rates_higher(conspect, tmp_path, rewrite, mark, kept):
    def answer(call):
        if step_of(call) == "polish":
            assert "weak in coherence." in call.instructions
            return {"sentences": [{"sources": [1], "text": rewrite.format(call.texts[0].lower())}]}
        if step_of(call) == "rating":
            return {
                "rating": 5
                if "coherence" not in call.instructions
                else mark
                if call.texts[-1].startswith("Many")
                else 2
            }
        return None

    run, _ = with_model(conspect, tmp_path, answer, "--judge", "embedded")
    assert [(theme["rewritten"], theme["coherence"]) for theme in run.d2cs["themes"]] == [
        (kept, 0.6 if kept else 0.4)
    ] * 3
    assert [
        theme["summary"][0]["text"].startswith("Many") for theme in run.result["themes"] if theme["level"] == "theme"
    ] == [kept] * 3
