"""Questions, conditions, weights, respondents, sentence units, codebooks and the workbook."""

import json
import random
import re

import openpyxl
import pytest
from projects import Project
from runs import LEXICAL, subject, write_csv, write_texts

FOOD, LOGIN, PARKING = subject("food"), subject("login"), subject("parking")


def make(conspect, folder, header, rows, *options):
    return Project.make(conspect, write_csv(folder / "in.csv", rows, header), *options)


def test_each_text_column_has_its_own_themes_and_base(conspect, tmp_path):
    rows = [(f"r{n}", (FOOD + LOGIN)[n], PARKING[n] if n < 30 else "") for n in range(60)]
    project = make(conspect, tmp_path, ("id", "good", "bad"), rows, "--text", "good", "--text", "bad", *LEXICAL)
    questions = project.result["questions"]
    assert [(each["name"], each["documents"]["set_aside"]) for each in questions] == [("good", 0), ("bad", 30)]
    assert {(theme["question"], theme["mentioned"]["base"]) for theme in project.themes.values()} == {
        ("q1", 60),
        ("q2", 30),
    }
    assert [(row["id"], row["question"]) for row in project.rows[:3]] == [("r0", "good"), ("r0", "bad"), ("r1", "good")]
    for theme in project.themes.values():
        assert {quote["sources"][0]["column"] for quote in theme["summary"]} == {
            "good" if theme["question"] == "q1" else "bad"
        }
    assert project.file("summary.md").count(b"# Themes: ") == 2


def test_a_question_column_gives_what_separate_runs_would(conspect, tmp_path):
    rows = [(f"r{n}", ["Best?", " best? ", "Worst?"][n % 3], text) for n, text in enumerate(FOOD + LOGIN + PARKING)]
    header = ("id", "asked", "text")
    both = make(conspect, tmp_path, header, rows, "--question", "asked", *LEXICAL)
    alone = Project.make(conspect, write_csv(tmp_path / "alone.csv", rows[2::3], header), *LEXICAL)
    assert [row["id"] for row in both.rows] == [row[0] for row in rows]
    assert [row["theme"] for row in both.rows[2::3]] == [row["theme"] for row in alone.rows]
    assert [each["name"] for each in both.result["questions"]] == ["Best?", "Worst?"]
    assert "questions" not in alone.result and "question" not in alone.rows[0]
    printed = conspect("summarize", tmp_path / "in.csv", "--question", "asked", "--format", "jsonl", *LEXICAL).stdout
    worst = json.loads(printed.splitlines()[1])
    assert worst["question"] == "Worst?" and {
        int(each["sources"][0]["document"][1:]) % 3 for each in worst["sentences"]
    } == {2}


def test_joined_columns_are_one_text_and_quotes_keep_their_column(conspect, tmp_path):
    rows = [(f"r{n}", "" if n % 4 == 0 else f"<b>Trouble {n}</b>", text) for n, text in enumerate(FOOD + LOGIN)]
    rows.append(("r60", "The soup was served cold", ""))
    project = make(
        conspect, tmp_path, ("id", "title", "body"), rows, "--text", "title", "--text", "body", "--join", *LEXICAL
    )
    assert project.result["documents"] == {"total": 61, "placed": 61, "unplaced": 0, "set_aside": 0}
    assert {mention["column"] for mention in project.mentions} == {"title", "body"}
    for mention in project.mentions:
        cell = rows[int(mention["id"][1:])][1 if mention["column"] == "title" else 2]
        assert cell.encode()[int(mention["start"]) : int(mention["end"])].decode() == mention["text"]
    assert "--join" in conspect("run", tmp_path / "in.csv", "--join", check=False).stderr


CELLS = [
    ("Maps", "1", "2024-01-31 23:59:59"),
    ("maps", "2.0", "2024-02-01"),
    ("Mail, beta", "5", "2024-06-30 18:00"),
    ("Chat", "10", "2025-01-01"),
    ("", "", ""),
]


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        (["app=Maps"], [0, 1]),
        (["app=Mail, beta"], [2]),
        (["app=Maps,Chat"], [0, 1, 3]),
        (["app=Maps", "app=Chat"], [0, 1, 3]),
        (["app!=Maps"], [2, 3, 4]),
        (["app="], [4]),
        (["stars (1=bad)=2"], [1]),
        (["stars<5"], [0, 1]),
        (["stars>=5"], [2, 3]),
        (["stars=2..5", "app!=Maps"], [2]),
        (["day<2024-02"], [0]),
        (["day<=2024-06-30"], [0, 1, 2]),
        (["day>2024-01-31"], [1, 2, 3]),
        (["day=2024"], [0, 1, 2]),
        (["day=2024-02..2024-06"], [1, 2]),
    ],
)
def test_where_leaves_rows_out_and_accounts_for_them(conspect, tmp_path, conditions, kept):
    rows = [(f"r{n}", FOOD[6 * n], *cells) for n, cells in enumerate(CELLS)]
    options = [word for condition in conditions for word in ("--where", condition)]
    project = make(conspect, tmp_path, ("id", "text", "app", "stars (1=bad)", "day"), rows, *options, *LEXICAL)
    assert [n for n, row in enumerate(project.rows) if "left out" not in row["note"]] == kept
    assert f"leaves out {5 - len(kept)}" in project.done.stderr
    assert [n for n in range(5) if FOOD[6 * n].encode() in project.file("report.html")] == kept


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--where", "app=Mops"], '"Maps"'),
        (["--where", "app"], "a sign"),
        (["--where", "app>3"], "a column of numbers"),
        (["--where", "stars>many"], "not a number"),
        (["--where", "stars>99"], "none of the 5"),
        (["--weight", "app"], "does not hold numbers"),
        (["--weight", "stars"], "record r4"),
        (["--weight", "stars", "--respondent", "app", "--where", "stars>0"], "one weight"),
    ],
)
def test_a_slip_in_who_counts_is_refused(conspect, tmp_path, options, cause):
    rows = [(f"r{n}", FOOD[n], cells[0].title(), cells[1]) for n, cells in enumerate(CELLS)]
    done = conspect(
        "run", write_csv(tmp_path / "in.csv", rows, ("id", "text", "app", "stars")), *options, cwd=tmp_path, check=False
    )
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "in-conspect").exists()


@pytest.fixture(scope="module")
def survey(conspect, tmp_path_factory):
    chance = random.Random(1)
    texts = [*FOOD, *LOGIN, *PARKING, "=SUM(A1:A2) _x0041_ \x07", "<r>x</r>", "n/a"]
    people = [chance.randrange(40) for _ in texts]
    rows = [
        (f"r{n}", text, f"p{who}", 0.5 + who % 4, "=AB"[who % 3], "secret")
        for n, (text, who) in enumerate(zip(texts, people, strict=True))
    ]
    header = ("id", "text", "who", "weight", "site", "email")
    options = ("--text", "text", "--respondent", "who", "--weight", "weight", "--compare", "site", "--xlsx")
    return make(conspect, tmp_path_factory.mktemp("survey"), header, rows, *options)


def people_by_theme(project):
    who = {row["id"]: row["who"] for row in project.rows}
    return {
        key: {who[row["id"]] for row in project.rows + project.mentions if row["theme_id"] == key}
        for key in project.themes
    }


def test_a_person_counts_once_and_by_their_weight(survey):
    weights = {row["who"]: float(row["weight"]) for row in survey.rows if not row["note"].startswith("set aside")}
    for key, people in people_by_theme(survey).items():
        shares = survey.themes[key]["mentioned"]
        part = sum(weights[person] for person in people)
        assert (shares["count"], shares["base"]) == (len(people), len(weights))
        assert shares["weighted"] == pytest.approx(
            {"count": part, "base": sum(weights.values()), "share": part / sum(weights.values())}, abs=1e-5
        )
        assert f"| {len(people)} (weighted {part:.1f}) |" in survey.file("summary.md").decode()
        assert re.search(rf"{len(people)} \(weighted {part:.1f}\)", survey.done.stdout)


def test_a_wide_sheet_is_printed_on_several_pages_across(survey):
    book = openpyxl.load_workbook(survey.folder / "workbook.xlsx")
    assert book["Themes"].page_setup.fitToWidth == 2 and book["Themes"].print_title_cols == "$A:$B"


def test_the_workbook_agrees_with_the_rows_and_holds_no_formula(survey):
    book = openpyxl.load_workbook(survey.folder / "workbook.xlsx")
    assert book.sheetnames[:5] == ["Read me", "Themes", "Respondents", "Answers", "By site"]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"} and "secret" not in {cell.value for cell in cells}
    header, *rows = book["Respondents"].values
    site = {row["who"]: row["site"].lstrip("'") for row in survey.rows}
    _, groups, _, *table = book["By site"].values
    for key, people in people_by_theme(survey).items():
        column = next(place for place, name in enumerate(header) if name.startswith(f"{key}:"))
        assert {row[0] for row in rows if row[column] == 1} == people
        assert next(row[4] for row in book["Themes"].values if row[0] == key) == len(people)
        counts = dict(zip(groups, next(row for row in table if row[0] == key), strict=True))
        assert all(counts[f"{value}: count"] == sum(site[person] == value for person in people) for value in "=AB")
    assert any(str(row[-1]).startswith("=SUM(A1:A2)") for row in book["Answers"].values)
    guide = " ".join(str(cell) for row in book["Read me"].values for cell in row)
    assert all(name.split()[0] in guide for name in next(book["Themes"].values) + next(book["Answers"].values))
    assert all(row["note"] in guide for row in survey.rows)


def test_sentence_units_find_a_subject_in_the_last_paragraph(conspect, tmp_path):
    chance = random.Random(0)
    texts = [
        " ".join(chance.sample(FOOD, 6) + chance.sample(LOGIN, 6)) + (f"\n\n{PARKING[n]}" if n < 30 else "")
        for n in range(50)
    ]
    project = Project.make(conspect, write_texts(tmp_path / "in.csv", texts), "--unit", "sentence")
    (key,) = {mention["theme_id"] for mention in project.mentions if mention["text"] in PARKING}
    parking = project.themes[key]
    assert (parking["mentioned"]["count"], parking["mentioned"]["base"], parking["size"]) == (30, 50, 0)
    for quote in parking["summary"]:
        assert quote["sources"][0]["end"] == len(texts[int(quote["sources"][0]["document"][1:])])
    assert (
        "--unit sentence"
        in conspect(
            "run", tmp_path / "in.csv", "--unit", "sentence", "--method", "d2cs", cwd=tmp_path, check=False
        ).stderr
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("codes.txt", "Meals and cooking\nCar parking\nAstronomy\n"),
        (
            "codes.csv",
            "Name;Description;Example\nMeals and cooking;;\n"
            'Car parking;Where to leave a car;"No space left|Dear"\nAstronomy;;\n',
        ),
        (
            "codes.json",
            '[{"name": "Meals and cooking"}, {"name": "Car parking"}, {"name": "Astronomy", "description": "Stars"}]',
        ),
    ],
)
def test_a_codebook_places_texts_and_the_rest_get_new_themes(conspect, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    project = Project.make(
        conspect, write_texts(tmp_path / "in.csv", FOOD + PARKING + LOGIN), "--codebook", tmp_path / name
    )
    names = [row["theme"] for row in project.rows]
    assert set(names[:30]) == {"Meals and cooking"} and set(names[30:60]) == {"Car parking"}
    given = {theme["name"]: theme["size"] for theme in project.themes.values() if theme["given"]}
    assert given == {"Meals and cooking": 30, "Car parking": 30, "Astronomy": 0} and all(names[60:])


def test_themes_closes_a_codebook(conspect, tmp_path):
    (tmp_path / "codes.txt").write_text("Food\nComputers\n")
    source = write_texts(tmp_path / "in.csv", FOOD + PARKING + LOGIN)
    project = Project.make(conspect, source, "--codebook", tmp_path / "codes.txt", "--themes", 2)
    assert {theme["name"] for theme in project.themes.values()} == {"Food", "Computers"}
    done = conspect("run", source, "--codebook", tmp_path / "codes.txt", "--themes", 5, cwd=tmp_path, check=False)
    assert done.returncode == 2 and "give 2" in done.stderr
