"""assign, add, search and verify."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest
from projects import Project
from runs import LEXICAL, read_csv, subject, write_csv, write_texts

FOOD, LOGIN, PARKING = subject("food"), subject("login"), subject("parking")
UNSEEN = ["The lasagne had no taste at all.", "I cannot sign in with my password.", "Saturn has many moons.", "n/a"]


@pytest.fixture(scope="module")
def original(conspect, tmp_path_factory):
    return Project.make(conspect, write_texts(tmp_path_factory.mktemp("project") / "in.csv", FOOD[:25] + LOGIN[:25]))


@pytest.fixture
def project(original, tmp_path):
    """A copy, as a folder may be copied or moved."""
    return Project(original.conspect, shutil.copytree(original.folder, tmp_path / "copy"))


def listing(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_assign_gives_the_same_answers_however_texts_arrive(project, tmp_path):
    before = listing(project.folder)
    expected = [project.theme_of("r0"), project.theme_of("r25"), "unplaced", "set aside: not applicable"]
    assert project.assign(UNSEEN) == [project.assign([text])[0] for text in UNSEEN] == expected
    assert project.assign(FOOD[:25] + LOGIN[:25]) == [row["theme_id"] for row in project.rows]
    project("assign", write_csv(tmp_path / "new.csv", enumerate(UNSEEN), ("id", "comment")), "-o", tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    assert [row["theme_id"] or row["note"] for row in rows] == expected and [row["comment"] for row in rows] == UNSEEN
    assert listing(project.folder) == before
    assert "own files" in project.refuses("assign", tmp_path / "new.csv", "-o", project.folder / "documents.csv")


@pytest.mark.parametrize(
    "pieces",
    [
        ["The soup was cold, and bland.\n", "My password fails.\n"],
        ['id;text\n7;"The soup was\n', 'cold; and ""bland""."\n', "8;My password fails.\n"],
        ['{"id": 7, "text": "The soup was cold."}\n', '{"text": "My password fails.", "id": 8, "more": 1}\n'],
    ],
)
def test_assign_answers_while_its_input_is_still_open(program, project, pieces):
    command = [program, "assign", project.folder, "-", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        answers = []
        for piece in pieces:
            process.stdin.write(piece)
            process.stdin.flush()
            if not piece.endswith("was\n"):
                answers.append(json.loads(process.stdout.readline()))
        process.stdin.close()
    assert [answer["theme_id"] for answer in answers] == [project.theme_of("r0"), project.theme_of("r25")]
    assert [answer["id"] for answer in answers] == (["7", "8"] if "id" in pieces[0] else ["1", "2"])


@pytest.mark.parametrize(
    "stream",
    [
        b'"The soup was cold, and bland.\nMy password fails.\n',
        b'id,"What do you\nthink?"\n1,The soup was cold.\n2,My password fails.\n',
    ],
)
def test_assign_reads_a_first_line_that_leaves_a_quotation_open(project, stream):
    lines = project("assign", "-", "--format", "jsonl", stdin=stream).stdout.splitlines()
    assert [json.loads(line)["theme_id"] for line in lines] == [project.theme_of("r0"), project.theme_of("r25")]


@pytest.mark.parametrize("options", [("--question", "id"), ("--text", "id", "--text", "text")])
def test_assign_refuses_the_same_options_for_a_stream_as_for_a_file(conspect, project, tmp_path, options):
    source = write_csv(tmp_path / "new.csv", [("n1", "The soup was cold.")])
    from_file, from_stream = (
        conspect("assign", project.folder, name, *options, stdin=source.read_bytes(), check=False)
        for name in (source, "-")
    )
    assert from_file.returncode == from_stream.returncode == 2 and from_file.stderr == from_stream.stderr


def test_a_new_subject_becomes_a_new_theme_and_nothing_old_moves(project, tmp_path):
    project.change("edit", "rename", project.theme_of("r0"), "Meals")
    before, rows, files = project.themes, project.rows, project.bytes()
    batch = write_csv(tmp_path / "week.csv", [(f"n{n}", text) for n, text in enumerate(FOOD[25:] + PARKING[:20])])
    project.change("add", batch)
    assert project.rows[:50] == rows
    assert {row["theme"] for row in project.rows[50:55]} == {"Meals"}
    (new,) = {row["theme_id"] for row in project.rows[55:]}
    assert {key: (theme["name"], theme["new"]) for key, theme in project.themes.items() if key != new} == {
        key: (theme["name"], False) for key, theme in before.items()
    }
    assert project.themes[new]["new"] and project.assign(PARKING[25:]) == [new] * 5
    news = project.result["news"]
    assert news["records"] == 25 and news["summary"] and all(quote["text"] in PARKING for quote in news["summary"])
    assert project.file("summary.md").index(b"What is new") < project.file("summary.md").index(b"## Summary")
    added = project.bytes()
    assert "Added nothing" in project("add", batch).stdout and project.bytes() == added
    assert project.change("edit", "undo").bytes() == files


def day(n):
    return f"2024-01-{1 + n // 3:02}"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (("id", "text"), lambda n, text: (f"x{n}", text)),
        (("sent", "text"), lambda n, text: (f"{day(n)} 10:{n:02}", text)),
        (("stars", "text"), lambda n, text: (n % 2, text)),
        (("text",), lambda _, text: (text,)),
    ],
)
def test_an_overlapping_export_counts_nobody_twice_and_two_people_twice(conspect, tmp_path, header, row):
    rows = [row(n, text) for n, text in enumerate(["Cold soup", *FOOD, *LOGIN[:9], "Cold soup", *LOGIN[9:15]])]
    project = Project.make(conspect, write_csv(tmp_path / "a.csv", rows[:35], header), "--text", "text", *LEXICAL)
    for _ in range(2):
        project.change("add", write_csv(tmp_path / "b.csv", rows[25:], header))
        assert [each["text"] for each in project.rows] == [each[-1] for each in rows]
    assert len({each["id"] for each in project.rows}) == len(rows)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (("number", "text"), lambda _, place, __, text: (place + 1, text)),
        (("likes", "text"), lambda n, _, week, text: (week if n % 4 == 0 else 0, text)),
        (("ticket", "age", "text"), lambda n, _, week, text: (f"T-{n}", n % 5 + 7 * week, text)),
    ],
)
def test_a_record_is_known_though_a_cell_has_changed_since(conspect, tmp_path, header, row):
    def export(week, start, end):
        rows = [row(start + place, place, week, text) for place, text in enumerate((FOOD + LOGIN)[start:end])]
        return write_csv(tmp_path / f"{week}.csv", rows, header)

    project = Project.make(conspect, export(0, 0, 40), "--text", "text", *LEXICAL)
    for _ in range(2):
        assert [each["text"] for each in project.change("add", export(1, 25, 60)).rows] == FOOD + LOGIN


@pytest.mark.parametrize("column", ["id", "region"])
def test_an_export_that_gains_a_column_counts_nobody_twice(conspect, tmp_path, column):
    rows = [(day(n), text, f"x{n}" if column == "id" else "NS"[n % 2]) for n, text in enumerate(FOOD + LOGIN)]
    first = write_csv(tmp_path / "a.csv", [row[:2] for row in rows[:40]], ("day", "text"))
    project = Project.make(conspect, first, "--date", "day", *LEXICAL)
    batch = write_csv(tmp_path / "b.csv", random.Random(0).sample(rows[25:], 35), ("day", "text", column))
    for _ in range(2):
        assert sorted(each["text"] for each in project.change("add", batch).rows) == sorted(FOOD + LOGIN)


def test_the_same_words_on_a_day_that_two_exports_divide_count_twice(conspect, tmp_path):
    def export(name, texts, date):
        return write_csv(tmp_path / name, [(date, text) for text in texts], ("day", "text"))

    project = Project.make(conspect, export("a.csv", ["Good", *FOOD], "2024-01-31"), "--date", "day", *LEXICAL)
    for date in ("2024-01-31", "31/01/2024"):
        assert len(project.change("add", export("b.csv", [*LOGIN[:5], "Good"], date)).rows) == 37


def test_a_batch_of_stock_answers_is_not_taken_for_an_old_one(conspect, tmp_path):
    chance = random.Random(0)
    first = write_csv(tmp_path / "a.csv", zip(chance.choices(FOOD[:4] + LOGIN[:4], k=200)), ("text",))
    batch = write_csv(tmp_path / "b.csv", zip(chance.choices(FOOD[:4] + LOGIN[:4], k=20)), ("text",))
    project = Project.make(conspect, first, *LEXICAL)
    assert "--append" in project.refuses("add", batch)
    assert len(project.change("add", batch, "--append").change("add", batch).rows) == 220


def test_bare_texts_that_may_be_repeats_need_a_word_from_the_user(conspect, tmp_path):
    project = Project.make(conspect, write_csv(tmp_path / "a.csv", zip(FOOD + LOGIN), ("text",)), *LEXICAL)
    (tmp_path / "b.txt").write_text(f"{PARKING[0]}\n{FOOD[3]}\n")
    message = project.refuses("add", tmp_path / "b.txt")
    assert "--id" in message and "--append" in message and FOOD[3] in message
    assert len(project.change("add", tmp_path / "b.txt", "--append").rows) == 62


def test_ids_that_start_again_lose_no_record(project, tmp_path):
    batch = write_texts(tmp_path / "b.csv", [FOOD[0], *PARKING[:5]])
    for _ in range(2):
        assert [row["id"] for row in project.change("add", batch).rows[50:]] == [f"r{n}#2" for n in range(6)]


def test_a_batch_keeps_the_conditions_and_may_bring_a_question_and_a_column(conspect, tmp_path):
    header = ("id", "asked", "text", "keep")
    first = write_csv(tmp_path / "a.csv", [(n, "Food?", text, "y") for n, text in enumerate(FOOD)], header)
    project = Project.make(conspect, first, "--question", "asked", "--where", "keep=y", *LEXICAL)
    before = project.bytes()
    rows = [(100 + n, "Cars?", text, "n" if n == 0 else "y", "extra") for n, text in enumerate(PARKING)]
    project.change("add", write_csv(tmp_path / "b.csv", rows, (*header, "more")))
    assert [each["name"] for each in project.result["questions"]] == ["Food?", "Cars?"]
    assert "left out" in project.rows[30]["note"] and project.rows[31]["more"] == "extra"
    assert project.change("edit", "undo").bytes() == before


def test_a_batch_is_read_in_the_projects_notation(conspect, tmp_path):
    def export(name, texts, dates):
        rows = [(text, dates[n % len(dates)], "1,250") for n, text in enumerate(texts)]
        return write_csv(tmp_path / name, rows, ("text", "day", "weight"))

    options = ("--date", "day", "--weight", "weight", "--decimal-mark", "comma", *LEXICAL)
    project = Project.make(conspect, export("a.csv", FOOD, ["27/02/2024", "01/03/2024"]), *options)
    project.change("add", export("b.csv", LOGIN[:1], ["04/03/2024"]))
    project.change("add", export("c.csv", LOGIN[1:3], ["03/05/2024", "03/13/2024"]))
    with closing(sqlite3.connect(project.folder / "conspect.db")) as database:
        rows = database.execute("SELECT date(date, 'unixepoch'), weight FROM records WHERE record >= 30").fetchall()
    assert rows == [("2024-03-04", 1.25), ("2024-03-05", 1.25), ("2024-03-13", 1.25)]


def test_vectors_of_different_models_are_never_mixed(conspect, project, tmp_path):
    batch = write_csv(tmp_path / "b.csv", [("n1", "Something else"), ("n2", "And more")])
    for model in ("lexical", "paraphrase-multilingual-MiniLM-L12-v2"):
        assert "cannot be mixed" in project.refuses("add", batch, "--embedding-model", model)
    vectors = np.repeat(np.eye(8, dtype=np.float32)[:2], 30, axis=0) + np.random.default_rng(0).normal(0, 0.05, (60, 8))
    np.save(tmp_path / "a.npy", vectors.astype(np.float32))
    own = Project.make(
        conspect, write_texts(tmp_path / "a.csv", FOOD + LOGIN), "--vectors", tmp_path / "a.npy", "--themes", 2
    )
    assert "--vectors" in own.refuses("add", batch)
    np.save(tmp_path / "b.npy", np.eye(2, 4, dtype=np.float32))
    assert "2 of 8" in own.refuses("add", batch, "--vectors", tmp_path / "b.npy")
    np.save(tmp_path / "b.npy", np.eye(8, dtype=np.float32)[[1, 0]])
    own.change("add", batch, "--vectors", tmp_path / "b.npy")
    assert [own.theme_of("n1"), own.theme_of("n2")] == [own.theme_of("r30"), own.theme_of("r0")]


def search(project, query):
    return json.loads(project("search", query, "--format", "json", "--limit", 100).stdout)


def test_search_finds_by_meaning_and_by_word(project):
    found = search(project, "cannot access my profile")
    assert found["hits"] and {hit["text"] for hit in found["hits"]} <= set(LOGIN)
    assert (
        found["themes"][0]["id"] == project.theme_of("r25")
        and sum(each["hits"] for each in found["themes"]) == found["count"]
    )
    assert found["summary"] and all(quote["text"] in LOGIN for quote in found["summary"])
    found = search(project, "served")
    assert {hit["text"] for hit in found["hits"] if hit["has_words"]} == {
        text for text in FOOD[:25] if "served" in text
    }
    assert "nothing relevant" in project("search", "volcanoes of Iceland").stdout


def quote(result):
    return result["themes"][0]["summary"][0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda result: quote(result).update(text="Nobody said this."), "t1/summary/0: the quote is"),
        (lambda result: quote(result)["sources"][0].update(end=9999), "there is no record"),
        (lambda result: quote(result).update(similar=99), "similar: it has 99"),
        (lambda result: result["themes"][1].update(size=1), "t2/size: it has 1"),
        (lambda result: result["themes"][1]["mentioned"].update(base=7), "mentioned/base"),
        (lambda result: result["documents"].update(placed=3), "documents/placed"),
        (lambda result: result["themes"].pop(), "themes"),
    ],
)
def test_verify_names_the_first_mismatch(project, spoil, cause):
    result = project.result
    spoil(result)
    (project.folder / "result.json").write_text(json.dumps(result))
    done = project("verify", check=False)
    assert done.returncode == 1 and cause in done.stderr


def test_verify_reads_the_rows(project):
    (project.folder / "documents.csv").write_bytes(project.file("documents.csv").replace(b"\nr3,t", b"\nr3,t9"))
    done = project("verify", check=False)
    assert done.returncode == 1 and "documents.csv, row 5" in done.stderr


def test_a_question_that_a_batch_opens_is_analysed_with_the_options_of_the_run(conspect, tmp_path):
    header = ("id", "first", "second")
    source = write_csv(tmp_path / "a.csv", [(n, text, "") for n, text in enumerate(subject("food"))], header)
    project = Project(conspect, tmp_path / "out")
    columns = ("--text", "first", "--text", "second")
    conspect("run", source, *columns, *LEXICAL, "--unit", "sentence", "--ignore", "parking", "-o", project.folder)
    rows = zip(range(100, 130), subject("login"), subject("parking"), strict=True)
    project("add", write_csv(tmp_path / "b.csv", rows, header))
    method = project.result["questions"][1]["method"]
    assert method["unit"] == "sentence" and method["ignored"] == ["parking"]


def test_an_output_replaces_only_a_file_of_its_own_kind(conspect, tmp_path):
    source = write_texts(tmp_path / "in.csv", subject("food") + subject("login"))
    project, survey = Project.make(conspect, source, *LEXICAL), write_texts(tmp_path / "survey.csv", ["Mine"])
    before = survey.read_bytes()
    for number, words in enumerate(
        (
            ["assign", project.folder, source, "-o"],
            ["edit", project.folder, "--export-codebook"],
            ["embed", source, *LEXICAL, "-o"],
            ["distribution", "fit", source, *LEXICAL, "-o"],
        )
    ):
        for target, complaint in ((survey, "would be lost"), (tmp_path / "new.xlsx", "no workbook")):
            done = conspect(*words, target, check=False)
            assert done.returncode == 2 and complaint in done.stderr
        for _ in range(2):
            conspect(*words, tmp_path / f"own-{number}")
    assert survey.read_bytes() == before and not (tmp_path / "new.xlsx").exists()


@pytest.mark.parametrize("options", [(), ("--compare", "site")])
def test_a_batchs_theme_is_given_no_earlier_share(conspect, tmp_path, options):
    def dated(name, month, texts):
        sites = ["new" if text in subject("parking") or at % 12 == 0 else "old" for at, text in enumerate(texts)]
        rows = [(f"{month}-{at}", f"2026-{month}-{at % 28 + 1:02}", sites[at], text) for at, text in enumerate(texts)]
        return write_csv(tmp_path / name, rows, ("id", "date", "site", "text"))

    usual = subject("food") + subject("login")
    project = Project.make(conspect, dated("may.csv", "05", usual), "--date", "date", *options)
    project.change("add", dated("june.csv", "06", usual[::2] + subject("parking")))
    (line,) = [line for line in project.file("summary.md").decode().splitlines() if "added batch;" in line]
    assert "park" in line.lower() and "0 of" not in line.replace("30 of", "")
