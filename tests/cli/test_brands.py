"""Names that shape no theme. All texts are model-written."""

import itertools
import json
import random
import re

import openpyxl
import pytest
from runs import LEXICAL, Run, subject

THREE = subject("food") + subject("login") + subject("parking")
BRANDS = ["Velmora Grand", "Quillon Plaza", "Ostrava Tarn", "Brightwick Lodge"]
# By language: a sentence's frame, brands, and for each of three subjects, things and their faults.
WITHOUT_TELLING_CAPITALS = {
    "de": (
        "Bei {brand}: {thing} {fault}, typisch {brand}.",
        "Lidl|Edeka|Velmora|Kaufland",
        "Die Suppe|Die Pizza|Das Hähnchen|Der Nachtisch|Das Omelett|Der Kuchen",
        "schmeckte fad|kam kalt auf den Tisch|war voller Salz|hatte keinen Geschmack|lag roh auf dem Teller",
        "Das Passwort|Die Anmeldung|Der Zugangscode|Das Benutzerkonto|Die Webseite|Die Registrierung",
        "wird abgelehnt|zeigt einen Fehler|sperrt den Zugang|hängt im Browser|verlangt ständig Codes",
        "Der Parkplatz|Die Tiefgarage|Das Parkdeck|Die Garage|Die Parkfläche|Die Einfahrt",
        "steht voller Autos|kostet hohe Gebühren|hat enge Lücken|hat kaum Stellplätze|ist mit Wagen zugeparkt",
    ),
    "zh": (
        "{brand}：{thing}{fault}，{brand}应该知道。",
        "华为|小米|京东|维尔莫拉",
        "这碗汤|面条|炒饭|饺子|甜点|烤鸡",
        "味道太淡|端上来是凉的|吃起来太咸|煮得太老|没有香味",
        "密码|登录页面|验证码|账号|注册页面|用户名",
        "总是被拒绝|一直超时|显示错误|被系统锁定|在网站上失效",
        "停车场|地下车库|路边车位|停车楼|车库入口|停车区",
        "停满了汽车|收费太高|空间狭窄|很难开进去|通道堵车",
    ),
    "he": (
        "{brand}: {thing} {fault}, ככה זה אצל {brand}.",
        "סלקום|פרטנר|שופרסל|קווילון",
        "המרק|העוף|הקינוח|הסלט|האורז|הדג",
        "היה תפל|הוגש קר|היה מלוח מדי|בושל יותר מדי|היה חסר טעם",
        "הסיסמה|ההתחברות|ההרשמה|הכניסה לחשבון|האפליקציה|ההזדהות",
        "נדחית תמיד|נתקעת בדפדפן|מציגה שגיאה|נועלת את המשתמש|נכשלת באתר",
        "החניון|מגרש החניה|החניון התחתון|אזור החניה|מתחם החניה|החניון העליון",
        "מלא מכוניות|גובה תשלום גבוה|צר לרכבים|חסום לנהגים|עמוס ברכבים",
    ),
}


def written_in(language, names=None):
    """Thirty texts on each subject, and the names, which are spread evenly over them."""
    frame, brands, *parts = WITHOUT_TELLING_CAPITALS[language]
    names = names or brands.split("|")
    pairs = [
        pair
        for things, faults in zip(parts[::2], parts[1::2], strict=True)
        for pair in itertools.product(things.split("|"), faults.split("|"))
    ]
    cycle = itertools.cycle(names)
    return [frame.format(brand=next(cycle), thing=thing, fault=fault) for thing, fault in pairs], names


def with_brands():
    """Each subject is spread evenly over the brands."""
    return [
        f"At the {brand}, {text[0].lower()}{text[1:-1]}, and the {brand} should know."
        for text, brand in zip(THREE, itertools.cycle(BRANDS))
    ]


def assert_grouped_by_subject(run):
    assert [len(run.theme_ids(start, start + 30)) for start in (0, 30, 60)] == [1, 1, 1] and len(run.themes) == 3
    words = json.dumps([(theme["name"], theme["keywords"]) for theme in run.themes]).lower()
    assert not any(word.lower() in words for brand in BRANDS for word in brand.split())


def test_brands_shape_no_theme_unless_kept(conspect, tmp_path):
    run = Run(conspect, tmp_path / "plain", with_brands())
    assert_grouped_by_subject(run)
    assert sorted(run.result["method"]["ignored"]) == sorted(BRANDS) and "--keep-brands" in run.done.stderr
    kept = Run(conspect, tmp_path / "kept", with_brands(), "--keep-brands")
    assert kept.result["method"]["ignored"] == []
    assert kept.theme_ids(0, 30) != run.theme_ids(0, 30) and len(kept.themes) >= len(BRANDS)


def test_brands_that_most_write_in_lower_case_are_found(conspect, tmp_path):
    brands = ["Velmora", "Quillon", "Zarbo"]
    texts = []
    for row, text in enumerate(THREE):
        brand = brands[row % 3] if row % 4 == 0 else brands[row % 3].lower()
        texts.append(f"With {brand} again: {text[0].lower()}{text[1:]}")
    assert sorted(Run(conspect, tmp_path, texts).result["method"]["ignored"]) == sorted(brands)


def test_a_word_with_some_capitals_is_no_brand_where_names_have_theirs(conspect, tmp_path):
    words = itertools.cycle(["WiFi", "wifi", "wifi"])
    texts = [f"Without {word} again: {text}" for text, word in zip(with_brands(), words, strict=False)]
    assert sorted(Run(conspect, tmp_path, texts).result["method"]["ignored"]) == sorted(BRANDS)


def test_a_mask_names_nothing(conspect, tmp_path):
    texts = [f"XXXX, XXXX. {text} XXXX" for text in THREE[:30]] + THREE[30:]
    run = Run(conspect, tmp_path, texts, "--keep-brands")
    assert "xxxx" not in json.dumps([(theme["name"], theme["keywords"]) for theme in run.themes]).lower()


def test_a_name_that_goes_with_a_subject_is_kept(conspect, tmp_path):
    texts = [f"{text[:-1]} says Velmora." for text in THREE[:30]] + THREE[30:]
    assert Run(conspect, tmp_path, texts).result["method"]["ignored"] == []


@pytest.mark.parametrize("words", [",".join(BRANDS), " ".join(BRANDS).upper()])
def test_ignored_words_leave_grouping_and_names(conspect, tmp_path, words):
    assert_grouped_by_subject(Run(conspect, tmp_path, [text.lower() for text in with_brands()], "--ignore", words))


@pytest.mark.parametrize("language", WITHOUT_TELLING_CAPITALS)
def test_brands_are_found_where_capitals_do_not_show_them(conspect, tmp_path, language):
    texts, brands = written_in(language)
    run = Run(conspect, tmp_path, texts)
    assert sorted(run.result["method"]["ignored"]) == sorted(brands)
    subjects = [run.theme_ids(start, start + 30) - {""} for start in (0, 30, 60)]
    assert all(subjects) and sum(map(len, subjects)) == len(run.themes)
    assert run.done.stderr.count("using the multilingual model") == 1


def test_brands_are_found_in_texts_that_were_put_in_lower_case(conspect, tmp_path):
    run = Run(conspect, tmp_path, [text.lower() for text in with_brands()])
    assert sorted(run.result["method"]["ignored"]) == sorted(map(str.lower, BRANDS))
    assert_grouped_by_subject(run)


@pytest.mark.parametrize(
    ("frame", "nouns", "endings"),
    [
        ("Mehr {}, {} {}", "Gehalt Urlaub Personal Homeoffice", "bitte jetzt bald spürbar dringend dauerhaft zügig"),
        ("希望改善{}，{}，{}", "工资 食堂 停车 加班", "拜托 现在 尽快 明显 马上 长期 今年"),
    ],
)
def test_nouns_that_take_turns_in_one_frame_are_subjects(conspect, tmp_path, frame, nouns, endings):
    draw = random.Random(0).sample
    texts = [frame.format(noun, *draw(endings.split(), 2)) for noun in nouns.split() * 30]
    assert Run(conspect, tmp_path, texts).result["method"]["ignored"] == []


def test_rival_names_that_each_go_with_a_subject_are_kept(conspect, tmp_path):
    texts, _ = written_in("de", ["Lidl"] * 30 + ["Velmora"] * 30 + ["Kaufland"] * 30)
    assert Run(conspect, tmp_path, texts).result["method"]["ignored"] == []


def test_german_nouns_among_english_texts_are_no_names(conspect, tmp_path):
    nouns = itertools.cycle(["Gehalt", "Urlaub"])
    german = [f"Wir wollen in diesem Jahr endlich mehr {next(nouns)} für uns, Nummer {row}." for row in range(30)]
    assert Run(conspect, tmp_path, THREE + german).result["method"]["ignored"] == []


@pytest.mark.parametrize(
    ("frames", "answers"),
    [
        ("{}|more {} please|how about {}|{} on fridays|i miss {}|fresh {} at lunch", "sushi falafel biryani paella"),
        ("{}|A course on {}|Help with {}|I want to learn {}|Advanced {}|Maybe {}", "Excel Python Kubernetes Terraform"),
        ("{}|Bitte öfter {}|Freitags gerne {}|Wieder mal {}|Ganz klar {}|Natürlich {}", "Lidl Edeka Velmora Kaufland"),
    ],
)
def test_answers_to_which_one_keep_their_names(conspect, tmp_path, frames, answers):
    texts = [
        frame.format(one) + end for one in answers.split() for frame in frames.split("|") for end in ("", "!", ".")
    ]
    run = Run(conspect, tmp_path, texts)
    assert run.result["method"]["ignored"] == [] and len(run.theme_ids(0, 18)) == 1


def test_what_is_handed_over_names_the_ignored_words(conspect, tmp_path):
    run = Run(conspect, tmp_path, with_brands(), "--xlsx", *LEXICAL)
    guide = str(list(openpyxl.load_workbook(run.folder / "workbook.xlsx")["Read me"].values))
    for written in (run.file("summary.md"), guide):
        listed = re.search("These words shaped no theme: ([^.]*)", written)[1]
        assert sorted(listed.split(", ")) == sorted(BRANDS)
