"""Levels, names, controls and honesty. All texts are model-written."""

import collections
import itertools
import json

import numpy as np
import pytest
from projects import Project
from runs import Run, read_csv, subject, write_csv, write_texts

THREE = subject("food") + subject("login") + subject("parking")
UNRELATED = [
    "Saturn has many moons.",
    "The violin sonata is in D minor.",
    "Glaciers carved these valleys.",
    "Interest rates rose again in March.",
    "She knitted a scarf for her nephew.",
    "Octopuses can squeeze through tiny gaps.",
    "The treaty was signed in 1648.",
    "Prime numbers never run out.",
    "He scored a penalty in extra time.",
    "Vaccines train the immune system.",
    "Paint the ceiling before the walls.",
    "The jury could not reach a verdict.",
    "Tulips bloom in early spring.",
    "My grandfather repaired clocks.",
    "Copper conducts heat well.",
    "The novel ends with a wedding.",
    "Monks rise long before dawn.",
    "Sanskrit has eight grammatical cases.",
    "A thunderstorm is forecast for tonight.",
    "Chess openings take years to learn.",
]


def test_unrelated_sentences_get_no_themes_but_a_summary(conspect, tmp_path):
    run = Run(conspect, tmp_path, UNRELATED)
    assert (run.result["verdict"], run.result["themes"]) == ("no clear themes", [])
    assert run.result["summary"]
    assert "no clear themes" in run.done.stdout.lower() and "no clear themes" in run.file("summary.md").lower()


def test_themes_that_are_asked_for_are_given_but_marked_weak(conspect, tmp_path):
    run = Run(conspect, tmp_path, UNRELATED, "--themes", 4)
    assert len(run.themes) == 4 and all(theme["weak"] for theme in run.themes)
    assert "weak" in run.done.stdout and "weak" in run.file("summary.md")


def test_plain_themes_are_stable(conspect, tmp_path):
    run = Run(conspect, tmp_path, THREE)
    assert run.result["verdict"] == "themes"
    assert all(theme["stability"] > 0.9 and not theme["weak"] for theme in run.themes)


def test_ten_strays_among_three_hundred_stay_unplaced(conspect, tmp_path):
    endings = ["", " Please fix it.", " It happened twice.", " Not good enough."]
    texts = [text + ending for ending in endings for text in THREE][:300]
    run = Run(conspect, tmp_path, texts + UNRELATED[:10])
    assert [row["note"] for row in run.rows] == [""] * 300 + ["unplaced"] * 10


@pytest.mark.parametrize("options", [(), ("--themes", 3), ("--unit", "sentence"), ("--method", "d2cs")])
def test_place_all_leaves_no_text_unplaced_now_or_later(conspect, tmp_path, options):
    run = Run(conspect, tmp_path, [*THREE, *UNRELATED[:10], "n/a"], "--place-all", *options)
    assert [row["note"] for row in run.rows] == [""] * 100 + ["set aside: not applicable"]
    project = Project(conspect, run.folder)
    assert set(project.assign(UNRELATED[10:])) <= set(project.themes)
    project.change("add", write_texts(tmp_path / "more.csv", UNRELATED[10:]))
    assert project.result["documents"]["placed"] == 110


def test_place_all_moves_only_the_texts_that_were_unplaced(conspect, tmp_path):
    def groups(run):
        return {frozenset(n for n in range(90) if run.rows[n]["theme_id"] == theme["id"]) for theme in run.themes}

    usual = Run(conspect, tmp_path, THREE + UNRELATED[:10])
    assert usual.result["documents"]["unplaced"] > 0
    assert groups(Run(conspect, tmp_path, THREE + UNRELATED[:10], "--place-all")) == groups(usual)


def test_place_all_draws_weak_themes_among_unrelated_sentences(conspect, tmp_path):
    run = Run(conspect, tmp_path, UNRELATED, "--place-all")
    assert run.result["documents"]["placed"] == len(UNRELATED) and all(theme["weak"] for theme in run.themes)


def test_place_all_keeps_to_a_closed_codebook(conspect, tmp_path):
    (tmp_path / "codes.txt").write_text("Food\nLogin\nParking\n")
    options = ("--place-all", "--codebook", tmp_path / "codes.txt", "--themes", 3)
    run = Run(conspect, tmp_path, THREE + UNRELATED[:10], *options)
    assert {row["theme"] for row in run.rows} == {"Food", "Login", "Parking"}


def test_many_themes_nest_in_few_areas_and_big_ones_open(conspect, example, tmp_path):
    texts = [row["feedback"] for row in read_csv(example)]
    many = Run(conspect, tmp_path / "many", texts, "--themes", 30)
    assert len(many.themes) == 30 and 5 <= len(many.areas) <= 15
    assert many.done.stdout.count("%") <= 16
    few = Run(conspect, tmp_path / "few", texts, "--themes", 3)
    children = collections.Counter(part["parent"] for part in few.subthemes)
    assert not few.areas and all(children[theme["id"]] >= 2 for theme in few.themes if theme["size"] >= 70)
    assert children


def test_the_multilingual_model_gives_the_verdict_too(conspect, data, tmp_path):
    with (data / "themes/sib200-he/documents.jsonl").open() as lines:
        texts = [json.loads(line)["text"] for line in itertools.islice(lines, 0, None, 40)]
    assert Run(conspect, tmp_path, texts).result["verdict"] == "no clear themes"


def test_a_word_in_every_text_names_nothing(conspect, tmp_path):
    run = Run(conspect, tmp_path, [f"zorblax review: {text}" for text in THREE])
    assert len(run.themes) == 3 and "zorblax" not in " ".join(run.names).lower()


@pytest.mark.parametrize("value", [lambda row: "abc"[row % 3], lambda row: row % 2 * 100 + row % 25 / 100])
def test_what_a_control_column_explains_is_removed(conspect, tmp_path, value):
    rows = np.arange(300)
    shops = rows % (3 if value(0) == "a" else 2)
    subjects = rows // 150
    axes = np.eye(32)
    np.save(
        tmp_path / "v.npy", np.random.default_rng(1).normal(size=(300, 32)) + 14 * axes[shops] + 6 * axes[5 + subjects]
    )
    source = write_csv(
        tmp_path / "in.csv", [(f"text number {row}", value(row)) for row in range(300)], ("text", "shop")
    )

    def halves(*options):
        conspect(
            "run",
            source,
            "--text",
            "text",
            "--vectors",
            tmp_path / "v.npy",
            "--themes",
            2,
            "-o",
            tmp_path / "out",
            *options,
        )
        found = np.array([row["theme_id"] == "t1" for row in read_csv(tmp_path / "out/documents.csv")])
        return abs(found[:150].mean() - found[150:].mean())

    assert halves() < 0.4
    assert halves("--control-for", "shop") > 0.95


def test_one_theme_takes_all_that_is_on_the_subject(conspect, tmp_path):
    assert Run(conspect, tmp_path, THREE, "--themes", 1).result["documents"]["unplaced"] == 0


@pytest.mark.parametrize("name", ["nhs-patient-feedback", "survey-r-dislikes", "banking77"])
def test_strays_among_real_texts_stay_unplaced(conspect, data, tmp_path, name):
    with (data / "themes" / name / "documents.jsonl").open() as lines:
        texts = [json.loads(line)["text"] for line in itertools.islice(lines, 300)]
    notes = [row["note"] for row in Run(conspect, tmp_path, texts + UNRELATED[:10]).rows]
    assert notes[300:].count("unplaced") >= 9 and notes[:300].count("unplaced") <= 15


def test_a_name_keeps_the_negation_that_its_texts_have(conspect, tmp_path):
    starts = ["", "It is ", "Sorry, ", "Simply ", "Honestly, it was ", "For me, ", "Still ", "Sadly ", "Just ", "So, "]
    run = Run(conspect, tmp_path, [f"{start}not easy to disclose" for start in starts] + THREE[:60], "--themes", 3)
    assert "easy" not in run.rows[0]["theme"].lower().replace("not easy", "")


def test_a_countable_name_is_plural(conspect, tmp_path):
    events = ["was torn", "went missing", "never arrived", "came back wet", "was left in Oslo", "lost a wheel"]
    texts = [f"{who} suitcase {event}." for who in ("My", "The", "A") for event in events]
    texts += ["Suitcases get thrown about.", "They dented both suitcases.", "We waited ages for suitcases."]
    assert "Suitcases" in Run(conspect, tmp_path, texts + THREE[:60], "--themes", 3).names


def test_the_only_theme_in_a_rare_language_is_named_for_that(conspect, data, tmp_path):
    with (data / "themes/banking77/documents.jsonl").open() as lines:
        texts = [json.loads(line)["text"] for line in itertools.islice(lines, 900)]
    starts = ["Creo que la comida", "Me parece que la habitación", "Dicen que la playa", "Es verdad que la ciudad"]
    ends = ["es muy buena para los niños", "no está lejos de la estación", "es más cara que el año pasado"]
    run = Run(conspect, tmp_path, texts + [f"{start} {end}." for start in starts for end in ends])
    assert run.rows[-1]["theme"] == "Texts in Spanish"


def test_a_subtheme_says_more_than_its_theme(conspect, data, tmp_path):
    with (data / "themes/survey-r-dislikes/documents.jsonl").open() as lines:
        run = Run(conspect, tmp_path, [json.loads(line)["text"] for line in lines])
    words = {theme["id"]: set(theme["name"].lower().split()) for theme in run.themes}
    parts = [part for part in run.subthemes if "and" not in words[part["parent"]]]
    assert parts and all(set(part["name"].lower().split()) - words[part["parent"]] for part in parts)


def test_no_two_names_differ_only_in_number(conspect, tmp_path):
    faults = ["arrived late", "arrived broken", "went missing", "got wet", "came open", "got crushed"]
    texts = [
        f"{whose} {thing} {fault}."
        for thing in ("parcel", "parcels")
        for whose in ("My", "Our", "The")
        for fault in faults
    ]
    np.save(tmp_path / "own.npy", np.random.default_rng(1).normal(size=(36, 16)) + 9 * np.eye(16)[np.arange(36) // 18])
    run = Run(conspect, tmp_path, texts, "--vectors", tmp_path / "own.npy")
    assert len(run.themes) == len({name.lower().replace("parcels", "parcel") for name in run.names}) == 2
