"""Mentions, their tones and the watch list, on model-written texts."""

import itertools
import json
import random
import re
import textwrap

import numpy as np
import pytest
from mock_llm import MockLlm, usual_answer
from projects import Project
from runs import LEXICAL, Run, read_csv, subject, write_csv, write_texts

THREE = subject("food") + subject("login") + subject("parking")
LISTED = "The soup tasted bland, my password gets rejected, the car park was full of cars"
CONTRAST = "<p>The pizza was   délicieuse and perfect</p> <p>Parking was easy but the login page shows an error.</p>"
WHO = ["The staff", "The reception staff", "The ward staff", "The night staff", "All the staff", "Your staff"]
PRAISE = [f"{who} were friendly{how}." for who, how in itertools.product(WHO, ["", " and kind", " to us", " as ever"])]
BLAME = [f"{who} were {how}." for who, how in itertools.product(WHO, ["rude", "not helpful"])]
REPORTS = {
    "Abuse": "An attendant punched my father and left him bruised.",
    "Danger": "The oven burst into flames and burned a waiter badly.",
    "Fraud": "The cashier stole two hundred pounds from my bank card.",
    "Breach of privacy": "Your site leaked my personal details to other customers.",
}
NO_REPORTS = ["Nobody was ever abusive to us.", "What would I do if my card were stolen?"]


def mentions_by_record(run, texts):
    found = [[] for _ in texts]
    for row in read_csv(run.folder / "mentions.csv"):
        record = int(row["id"][1:])
        assert texts[record].encode()[int(row["start"]) : int(row["end"])].decode() == row["text"]
        found[record].append(row)
    return found


def alerts_of(run):
    return {alert["text"]: alert["concern"] for alert in run.result["watch"]["found"]}


@pytest.mark.parametrize("model", [(), LEXICAL])
def test_each_clause_gets_its_theme_its_tone_and_its_span(conspect, tmp_path, model):
    texts = [*THREE, LISTED, CONTRAST, "n/a"]
    run = Run(conspect, tmp_path, texts, "--themes", 3, *model)
    *singles, listed, contrast, blank = mentions_by_record(run, texts)
    assert [[row["theme_id"] for row in own] for own in singles] == [[row["theme_id"]] for row in run.rows[:90]]
    assert [row["text"] for row in listed] == LISTED.split(", ")
    assert [row["theme_id"] for row in listed] == [run.rows[first]["theme_id"] for first in (0, 30, 60)]
    assert [row["tone"] for row in contrast] == ["positive", "positive", "negative"]
    assert not blank and not alerts_of(run)


def test_the_last_paragraph_of_five_thousand_words_gets_its_own_theme(conspect, tmp_path):
    ending = ["There was nowhere to park.", "The car park was packed.", "Parking is far too dear."]
    texts = [*THREE, " ".join((subject("food") + subject("login")) * 15) + "\n\n" + " ".join(ending)]
    run = Run(conspect, tmp_path, texts)
    parking = {row["theme_id"] for row in run.rows[60:90]}
    assert [row["text"] for row in mentions_by_record(run, texts)[-1] if row["theme_id"] in parking] == ending


def test_a_subject_only_at_the_end_of_five_thousand_words_is_found_and_quoted_by_default(conspect, tmp_path):
    choose, endings = random.Random(0).choices, subject("parking")[::5]
    hosts = [" ".join(choose(subject(name), k=850)) for name in ("food", "login") * 10]
    texts = [f"{host}\n\n{ending}".strip() for host, ending in itertools.zip_longest(hosts, endings, fillvalue="")]
    assert min(len(text.split()) for text in texts) > 4500
    project = Project.make(conspect, write_texts(tmp_path / "in.csv", texts))
    theme = side_theme_of(project)
    assert {quote["text"] for quote in theme["summary"]} <= set(endings)


def long_texts(endings):
    """Sixty texts on food or on logging in, of which the first have these last paragraphs."""
    chance = random.Random(0)
    hosts = [" ".join(chance.sample(subject(name), 14)) for name in ("food", "login") * 30]
    return [f"{host}\n\n{ending}".strip() for host, ending in itertools.zip_longest(hosts, endings, fillvalue="")]


def test_a_subject_of_last_paragraphs_alone_is_found_and_quoted_there(conspect, tmp_path):
    endings = subject("parking")[::3]
    project = Project.make(conspect, write_texts(tmp_path / "in.csv", long_texts(endings)), "--unit", "text")
    (side,) = [theme for theme in project.themes.values() if theme["size"] == 0]
    assert "park" in side["name"].lower() and side["mentioned"]["count"] == len(endings)
    assert [row["text"] for row in project.mentions if row["theme_id"] == side["id"]] == endings
    assert side["summary"] and all(quote["text"] in endings for quote in side["summary"])
    assert project.assign(["Parking is far too dear."]) == [side["id"]]

    hidden = side["summary"][0]
    project.change("edit", "hide", hidden["sources"][0]["document"])
    quotes = [quote["text"] for quote in project.themes[side["id"]]["summary"]]
    assert quotes and set(quotes) <= set(endings) - {hidden["text"]}


def side_theme_of(project):
    (side,) = [theme for theme in project.themes.values() if "park" in theme["name"].lower()]
    assert any("park" in quote["text"].lower() for quote in side["summary"])
    return side


@pytest.mark.parametrize(
    "layout",
    [
        lambda text: text + "\n\nAny help would be much appreciated.",
        lambda text: text.replace("\n\n", "\n") + " I hope somebody looks into it.",
    ],
)
def test_a_closing_subject_is_found_before_a_courtesy_and_without_blank_lines(conspect, tmp_path, layout):
    endings = [
        f"{first} {second}" for first, second in zip(subject("parking")[:8], subject("parking")[-8:], strict=True)
    ]
    texts = long_texts(endings)
    texts[:8] = map(layout, texts[:8])
    project = Project.make(conspect, write_texts(tmp_path / "in.csv", texts), "--unit", "text")
    assert side_theme_of(project)["mentioned"]["count"] == 8


def test_a_closing_subject_of_a_batch_is_new_and_outlasts_edits_and_a_codebook(conspect, tmp_path):
    texts = long_texts(subject("parking")[::3])
    project = Project.make(conspect, write_texts(tmp_path / "in.csv", texts[10:]), "--unit", "text")
    project.change("add", write_csv(tmp_path / "batch.csv", [(f"n{at}", text) for at, text in enumerate(texts[:10])]))
    side = side_theme_of(project)
    assert side["new"] and side["mentioned"]["count"] == 10 and "park" in project.done.stdout.lower()

    project.change("edit", "move", "r0", "--to", side["id"])
    assert side_theme_of(project)["mentioned"]["count"] == 11
    project.change("edit", "move", "r0", "--to", "none")
    assert side_theme_of(project)["mentioned"]["count"] == 10

    project.change("edit", "rename", side["id"], "Somewhere to park")
    project("edit", "--export-codebook", tmp_path / "codes.csv")
    again = write_texts(tmp_path / "again.csv", texts)
    coded = side_theme_of(Project.make(conspect, again, "--unit", "text", "--codebook", tmp_path / "codes.csv"))
    assert coded["name"] == "Somewhere to park" and coded["mentioned"]["count"] == 10


def test_courtesies_at_the_end_are_no_subject(conspect, tmp_path):
    endings = [f"I {how} appreciate {what} help." for how in ("would", "really", "greatly") for what in ("any", "your")]
    assert all(theme["size"] for theme in Run(conspect, tmp_path, long_texts(endings), "--unit", "text").themes)


def test_the_users_own_vectors_still_give_second_themes(conspect, tmp_path):
    texts = [*THREE, LISTED]
    vectors = np.eye(8)[[0] * 30 + [1] * 30 + [2] * 30 + [0]] + np.random.default_rng(0).normal(0, 0.05, (91, 8))
    np.save(tmp_path / "own.npy", vectors.astype(np.float32))
    run = Run(conspect, tmp_path, texts, "--vectors", tmp_path / "own.npy", "--themes", 3)
    listed = mentions_by_record(run, texts)[-1]
    assert [row["theme_id"] for row in listed] == [run.rows[first]["theme_id"] for first in (0, 30, 60)]


@pytest.mark.parametrize("question", ["What could be better?", "Are there ways that we could make your stay easier?"])
def test_a_bare_answer_takes_the_side_that_is_asked_for(conspect, tmp_path, question):
    things = ["The breakfast", "The towels", "Signs in the garage", "A desk lamp", "Opening hours", "The lifts"]
    source = write_csv(tmp_path / "in.csv", list(enumerate(things)), ("id", question))
    conspect("run", source, "--text", question, "-o", tmp_path / "out")
    assert [row["tone"] for row in read_csv(tmp_path / "out/mentions.csv")] == ["negative"] * len(things)


def test_a_phrase_that_few_of_a_themes_texts_have_is_only_an_example(conspect, tmp_path):
    beasts = ["otters", "badgers", "herons", "wolves", "beavers", "foxes", "lynxes"]
    deeds = ["swim", "hunt", "nest", "sleep", "graze", "climb", "burrow", "migrate", "hide", "roam"]
    lands = ["Norway", "Peru", "Kenya", "Nepal", "Chile", "Laos", "Fiji", "Mali", "Cuba", "Oman", "Togo"]
    odd = [f"{beasts[at % 7]}{at} {deeds[at % 10]}{at} {lands[at % 11]}{at}" for at in range(60)]
    odd[:3] = [f"The wild deer {deed}." for deed in deeds[:3]]
    vectors = np.eye(8)[[0] * 60 + [1] * 30] + np.random.default_rng(0).normal(0, 0.05, (90, 8))
    np.save(tmp_path / "own.npy", vectors.astype(np.float32))
    run = Run(conspect, tmp_path, odd + subject("parking"), "--vectors", tmp_path / "own.npy", "--themes", 2)
    assert [theme["name"].startswith("Mixed (such as ") for theme in run.themes] == [True, False]


def test_a_divided_theme_quotes_both_sides_and_is_named_for_neither(conspect, tmp_path):
    texts = PRAISE + BLAME + subject("parking")
    run = Run(conspect, tmp_path, texts, "--themes", 2)
    staff = run.themes[0]
    assert staff["divided"] and "staff" in staff["name"].lower() and "friendly" not in staff["name"].lower()
    assert staff["tone"]["positive"] == len(PRAISE) and staff["tone"]["negative"] == len(BLAME)
    assert staff["sides"]["positive"]["text"] in PRAISE and staff["sides"]["negative"]["text"] in BLAME


@pytest.mark.parametrize(("name", "kind"), [("Friendly ward staff", "phrase"), ("Manner of the staff", "written")])
def test_a_language_model_may_not_name_a_divided_theme_for_one_side(conspect, tmp_path, name, kind):
    with MockLlm(lambda call: usual_answer(call) | {"name": name}) as llm:
        source = write_texts(tmp_path / "in.csv", PRAISE + BLAME)
        done = conspect("run", source, "-o", tmp_path / "out", "--themes", 1, "--format", "json", *llm.options)
    assert json.loads(done.stdout)["themes"][0]["name_kind"] == kind


@pytest.mark.parametrize("model", [(), LEXICAL])
def test_rare_reports_are_listed_once_even_from_inside_a_long_text(conspect, tmp_path, model):
    buried = " ".join([*THREE[:5], REPORTS["Danger"], *THREE[5:9]])
    texts = [*THREE, *NO_REPORTS, buried, REPORTS["Fraud"], *(REPORTS[name] for name in REPORTS if name != "Danger")]
    run = Run(conspect, tmp_path, texts, *model)
    assert alerts_of(run) == {text: concern for concern, text in REPORTS.items()}
    assert len(run.result["watch"]["found"]) == len(REPORTS)
    assert "not complete" in run.file("summary.md")


@pytest.mark.parametrize("model", [(), LEXICAL])
def test_idioms_fiction_and_abstracts_report_nothing(conspect, tmp_path, model):
    abstract = (
        "Small firms keep ever more of their records on shared servers, and the literature on the matter has grown. "
        "Phishing is among the subjects that are reviewed here. The review covers forty studies from two decades, "
        "sorts them by method and by sector, and compares their definitions. It ends with a list of open questions and "
        "with a proposal for a common vocabulary, which should make future studies easier to compare with each other."
    )
    others = [
        "To add insult to injury, the waiter brought us the bill twice.",
        "I was told to write to the fraud department about the form.",
        "The nurse came to [redacted for data protection] to see my father.",
        "In one roleplay the knight is injured and rides to a castle.",
        abstract,
    ]
    run = Run(conspect, tmp_path, [*THREE, *others, REPORTS["Fraud"]], *model)
    assert alerts_of(run) == {REPORTS["Fraud"]: "Fraud"}


@pytest.mark.parametrize("opening", ["We shop here weekly.", "The caller is a regular.", "I use this for roleplay."])
def test_a_report_is_listed_whoever_tells_it(conspect, tmp_path, opening):
    reports = ["The driver groped a customer on her doorstep.", "Money is being stolen from the accounts of customers."]
    stories = [" ".join([opening, *subject("food")[:14], report]) for report in reports]
    assert set(alerts_of(Run(conspect, tmp_path, [*THREE, *stories], "--unit", "text"))) == set(reports)


def test_the_users_watch_list_replaces_the_default(conspect, tmp_path):
    rows = [("Vermin", "I saw a rat"), ("Legal action", "")]
    watch = write_csv(tmp_path / "watch.csv", rows, ("name", "example"))
    wanted = {"Mice and cockroaches were running about the kitchen.": "Vermin"}
    wanted["My lawyer is going to sue you over this in court."] = "Legal action"
    run = Run(conspect, tmp_path, [*THREE, *wanted, REPORTS["Breach of privacy"]], "--watch", watch)
    assert run.result["watch"]["concerns"] == ["Vermin", "Legal action"]
    assert alerts_of(run) == wanted


def test_no_watch_list_finds_nothing(conspect, tmp_path):
    run = Run(conspect, tmp_path, [*THREE, *REPORTS.values()], "--watch", "none")
    assert run.result["watch"]["concerns"] == run.result["watch"]["found"] == []
    assert "Rare but serious" not in run.done.stdout + run.file("summary.md")


def test_the_manuals_watch_list_finds_its_concerns(conspect, example, tmp_path):
    listing = re.search(r"^    name,examples\n(    .*\n)+", (example.parents[1] / "docs/mentions.md").read_text(), re.M)
    (tmp_path / "watch.csv").write_text(textwrap.dedent(listing[0]))
    run = Run(conspect, tmp_path, [*THREE, "A rat ran through the kitchen."], "--watch", tmp_path / "watch.csv")
    assert run.result["watch"]["concerns"] == ["Fraud", "Vermin", "Legal action"]
    assert alerts_of(run) == {"A rat ran through the kitchen.": "Vermin"}


def test_the_users_watch_list_may_seek_what_the_default_calls_harmless(conspect, tmp_path):
    watch = tmp_path / "watch.txt"
    watch.write_text("Lost luggage\nLegal action\n")
    wanted = {"They lost my bag on the way to Rome.": "Lost luggage"}
    wanted["If this goes on my lawyer will sue you in court."] = "Legal action"
    assert alerts_of(Run(conspect, tmp_path, [*THREE, *wanted], "--watch", watch)) == wanted


def test_a_users_entry_may_keep_a_default_concern_and_does_not_list_its_opposite(conspect, tmp_path):
    watch = tmp_path / "watch.txt"
    watch.write_text("abuse\nRude driver\n")
    wanted = {REPORTS["Abuse"]: "abuse", "The driver was rude to my neighbour about the van.": "Rude driver"}
    texts = [*THREE, *wanted, REPORTS["Fraud"], "The driver was friendly and polite to my neighbour."]
    assert alerts_of(Run(conspect, tmp_path, texts, "--watch", watch)) == wanted


def test_in_a_debate_each_side_is_quoted_by_one_who_takes_it(conspect, tmp_path):
    against = "Cannabis should not be legalized."
    texts = [f"{kind} cannabis should be legal." for kind in ("Medical", "Recreational", "Home-grown", "All")]
    texts += [against, "There are too many people with cannabis in the parks and it is a problem."]
    waste = [f"The city should do more about the terrible {what} waste." for what in ("food", "plastic", "garden")]
    run = Run(conspect, tmp_path, texts + waste, "--themes", 2)
    assert run.themes[0]["sides"]["negative"]["text"] == against
    assert run.themes[1]["tone"]["positive"] == len(waste)


def test_neither_the_order_of_rows_nor_threads_change_anything(conspect, tmp_path):
    rows = list(enumerate([*THREE, *PRAISE, *BLAME, LISTED, *REPORTS.values(), *REPORTS.values()]))
    outcomes = []
    for threads in (1, 3):
        out = tmp_path / f"out{threads}"
        conspect("run", write_csv(tmp_path / "in.csv", rows), "-o", out, "--threads", threads, *LEXICAL)
        result = json.loads((out / "result.json").read_text())
        mentions = sorted(tuple(row.values()) for row in read_csv(out / "mentions.csv"))
        outcomes.append((result["watch"], result["themes"], mentions))
        random.Random(0).shuffle(rows)
    assert outcomes[0] == outcomes[1]


def test_each_theme_quotes_its_own_sentence_of_a_review_on_two_subjects(conspect, tmp_path):
    food, parking = subject("food"), subject("parking")
    both = [f"{first} {second}" for first, second in zip(food[10:], parking[10:], strict=True)]
    run = Run(conspect, tmp_path, food[:10] + parking[:10] + both, "--themes", 2)
    quotes = {theme["id"]: {quote["text"] for quote in theme["summary"]} for theme in run.themes}
    for row, sentences in ((run.rows[0], food), (run.rows[10], parking)):
        assert set() < quotes[row["theme_id"]] <= set(sentences)
    assert set().union(*quotes.values()) & {*food[10:], *parking[10:]}
