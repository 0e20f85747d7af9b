import pytest
from runs import LEXICAL, Run, subject

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
UNSPACED = {
    "zh": (
        ["酒店早餐", "机场航班"],
        ["今天真的很糟糕。", "让我们等了很久。", "比上次好多了。", "的价格太贵了。", "需要改进。", "没有问题。"],
    ),
    "ja": (
        ["ホテルの朝食", "電車の運賃"],
        ["は最悪でした。", "はとても良かったです。", "が高すぎます。", "に不満があります。", "を見直してほしい。"],
    ),
    "th": (["อาหารเช้า", "รถไฟฟ้า"], ["แย่มากในวันนี้", "ดีกว่าครั้งก่อน", "มีราคาแพงเกินไป", "ควรได้รับการปรับปรุง", "ทำให้เรารอนาน"]),
}


def test_two_subjects_in_two_languages_give_two_themes(conspect, tmp_path):
    food = [
        f"{dish} {fault}."
        for dish in ("Die Suppe", "Das Essen", "Die Pizza", "Das Hähnchen")
        for fault in ("schmeckte leider fade", "wurde kalt serviert", "war viel zu salzig")
    ]
    parking = [
        f"{place} {fault}."
        for place in ("Der Parkplatz", "Das Parkhaus", "Die Tiefgarage", "Die Parkfläche")
        for fault in ("war voller Autos", "kostet viel zu viel", "hat zu enge Stellplätze")
    ]
    run = Run(conspect, tmp_path, subject("food")[::2] + food + subject("parking")[::2] + parking)
    assert MULTILINGUAL in run.done.stderr and "German" in run.done.stderr
    assert len(run.themes) == 2 and len(run.theme_ids(0, 27)) == len(run.theme_ids(27, 54)) == 1


def test_a_few_texts_in_another_language_join_their_subjects(conspect, tmp_path):
    places = ("Der Parkplatz", "Das Parkhaus", "Die Tiefgarage", "Die Parkfläche", "Das Parkdeck")
    german = [f"{place} {fault}." for place in places for fault in ("war voller Autos", "hat viel zu enge Stellplätze")]
    days = ("on Monday", "last week", "this morning", "as it did before", "yet again")
    english = [f"{text[:-1]} {day}." for name in ("food", "parking") for text in subject(name) for day in days]
    run = Run(conspect, tmp_path, english + german)
    assert run.theme_ids(300, 310) <= run.theme_ids(150, 300) - {""}


@pytest.mark.parametrize("code", UNSPACED)
def test_names_without_spaces_are_short_phrases(conspect, tmp_path, code):
    subjects, remarks = UNSPACED[code]
    run = Run(conspect, tmp_path, [start + end for start in subjects for end in remarks], "--themes", 2)
    assert run.result["method"]["languages"] == [code]
    assert all(any(name in start for start in subjects) for name in run.names)


def test_arabic_with_digits_is_named_in_arabic(conspect, tmp_path):
    subjects = ["فطور الفندق", "تذكرة القطار"]
    remarks = ["بسعر 250 ريال", "في عام 2024", "بعد ٣ ساعات", "أسوأ من السابق", "أفضل من المتوقع", "دون المستوى"]
    texts = [f"{start} {end}." for start in subjects for end in remarks]
    run = Run(conspect, tmp_path, texts, "--themes", 2)
    assert run.result["method"]["languages"] == ["ar"]
    assert subjects[0] in run.rows[0]["theme"] and subjects[1] in run.rows[6]["theme"]


def test_brief_english_answers_with_foreign_words_are_english(conspect, tmp_path):
    starts = ["Veggie", "Lamb", "Authentic", "Fresh", "Meat free", "Vegetable", "I would love some", "You should make"]
    dishes = ["sushi", "biryani", "lasagne", "paella", "falafel"]
    run = Run(conspect, tmp_path, [f"{start} {dish}" for start in starts for dish in dishes], *LEXICAL)
    assert run.result["method"]["languages"] == ["en"]
