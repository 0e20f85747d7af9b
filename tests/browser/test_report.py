import json
import shutil

import pytest
from mock_llm import MockLlm, reported, usual_answer
from runs import Run, subject, write_texts
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

LEXICAL = ("--embedding-model", "lexical")


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--window-size=1300,900",
    ):
        options.add_argument(flag)
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    yield driver
    driver.quit()


@pytest.fixture
def report(chromium, conspect, tmp_path):
    def show(texts, *options):
        run = Run(conspect, tmp_path, texts, *LEXICAL, *options)
        chromium.get((run.folder / "report.html").as_uri())
        return run

    yield show
    assert chromium.get_log("browser") == []
    assert chromium.execute_script("return performance.getEntriesByType('resource').length") == 0


def every(page, selector):
    return page.find_elements(By.CSS_SELECTOR, selector)


def test_themes_are_ranked_with_bars(chromium, report):
    run = report(subject("parking") + subject("login")[:12])
    assert [name.text for name in every(chromium, ".theme:not(.unplaced) .name")] == run.names
    widths = [bar.size["width"] for bar in every(chromium, ".theme:not(.unplaced) .bar")]
    sizes = [theme["size"] for theme in run.themes]
    assert [width / widths[0] for width in widths] == pytest.approx([size / sizes[0] for size in sizes], abs=0.02)


def test_a_quote_opens_its_source_with_the_span_marked(chromium, report):
    texts = [f"Café 😀 {number}! {text} Bye" for number, text in enumerate(subject("parking"))]
    run = report(texts)
    every(chromium, "#t1 summary")[0].send_keys(Keys.ENTER)
    every(chromium, "#t1 .quote")[0].click()
    quote = run.themes[0]["summary"][0]
    assert every(chromium, "dialog mark")[0].text == quote["text"]
    assert every(chromium, "dialog .text")[0].text == texts[int(quote["sources"][0]["document"][1:])]


def test_hostile_text_stays_text(chromium, report):
    text = "</script><img src=x onerror=document.title=1> <!-- {data} is hostile"
    report([text])
    every(chromium, "#overview .quote")[0].click()
    assert every(chromium, "dialog .text")[0].text == text
    assert not every(chromium, "img") and chromium.title != "1"


def test_hebrew_runs_right_to_left(chromium, report):
    report(["החדר היה נקי מאוד והמיטה נוחה.", "החדר היה נקי ומרווח."])
    for selector in ("#overview .quote", "#t1 summary"):
        assert every(chromium, selector)[0].value_of_css_property("direction") == "rtl"


def test_prose_is_labelled_cites_its_sources_and_stays_text(chromium, conspect, tmp_path):
    texts = [f"{text[:-1]} <img src=x>." for text in subject("parking")]
    with MockLlm(lambda call: usual_answer(call) if "name" in call.properties else "") as llm:
        conspect("run", write_texts(tmp_path / "in.csv", texts), "--themes", 1, "-o", tmp_path, *LEXICAL, *llm.options)
    chromium.get((tmp_path / "report.html").as_uri())
    assert every(chromium, "#overview .remark")[0].text == "No prose: the reply was empty."
    every(chromium, "#t1 summary")[0].click()
    assert "written by a model" in every(chromium, "#t1 .written")[0].text.lower()
    assert not any("People say" in quote.text for quote in every(chromium, ".quote"))
    every(chromium, "#t1 .citation")[0].click()
    assert every(chromium, "dialog .prose")[0].text == reported(every(chromium, "dialog mark")[0].text)
    assert not every(chromium, "img") and chromium.get_log("browser") == []


def test_the_star_graph_marks_each_text_and_opens_it(chromium, report):
    texts = [
        *subject("parking"),
        *subject("login"),
        "The car park's login page <img src=x onerror=document.title=1> fails.",
    ]
    run = report(texts, "--method", "d2cs")
    themes = run.result["d2cs"]["themes"]
    for card, theme in zip(every(chromium, ".sky > li"), themes, strict=True):
        assert len(every(card, ".hub")) == 1
        assert len(every(card, ".ray.pass")) == theme["success_rate"]["passed"]
        assert len(every(card, ".ray.fail")) == len(theme["failing_documents"])
    assert len(every(chromium, ".sky .ray")) == len(texts) and not every(chromium, "img")
    assert len(every(chromium, ".rounds tbody tr")) == len(run.result["d2cs"]["rounds"])
    every(chromium, ".sky .pass circle")[0].click()
    own, outsider = (run.rows[texts.index(text.text)]["theme_id"] for text in every(chromium, "dialog .text"))
    assert own == "t1" != outsider
    every(chromium, "dialog form button")[0].click()
    every(chromium, ".sky button")[0].send_keys(Keys.ENTER)
    assert run.themes[0]["summary"][0]["text"] in every(chromium, "dialog .quote")[0].text


def test_reconstructions_are_marked_and_pictured_only_if_vec2summ_ran(chromium, conspect, report, tmp_path):
    texts = [f"{text[:-1]} <img src=x> here." for text in subject("parking") + subject("food")]
    assert "drawProjection" not in report(texts).file("report.html")
    options = ["--text", "text", "--summarizer", "vec2summ", "--samples", 4, "--format", "json", *LEXICAL]
    result = json.loads(conspect("run", tmp_path / "in.csv", "-o", tmp_path / "own", *options).stdout)
    chromium.get((tmp_path / "own/report.html").as_uri())
    assert not every(chromium, ".quote, img") and "exact quote" not in every(chromium, "main")[0].text
    lines = every(chromium, ".reconstruction, .lead")
    assert lines and all("nobody’s words" in line.get_attribute("textContent") for line in lines)
    assert [len(every(chromium, f".plot .{kind}-point")) for kind in ("text", "sample", "reconstruction")] == [60, 4, 4]
    every(chromium, ".pair")[0].send_keys(Keys.SHIFT)
    assert result["vec2summ"]["reconstructions"][0]["text"] in every(chromium, ".reading")[0].text
    every(chromium, "#overview .reconstruction")[0].click()
    nearest = [texts[int(source["document"][1:])] for source in result["summary"][0]["sources"]]
    assert [text.text for text in every(chromium, "dialog .text")] == nearest
