from pages import every, one, settle, wait_for

import conspect


def test_the_report_works_inside_a_notebooks_page(chromium, example, tmp_path):
    analysis = conspect.analyze(example, embedding_model="lexical", quiet=True)
    (tmp_path / "report.html").write_text(f"<!doctype html><meta charset=utf-8>{analysis._repr_html_()}")
    chromium.get((tmp_path / "report.html").as_uri())
    chromium.switch_to.frame(one(chromium, "iframe"))
    link = wait_for(chromium, "#themes li[data-theme] a")
    assert len(every(chromium, "#themes li[data-theme]")) >= len(analysis.themes["id"])
    chromium.execute_script("arguments[0].click()", link)
    settle(chromium)
    assert chromium.execute_script("return location.href").startswith("about:srcdoc#")
    assert not every(chromium, "#themes")
    assert any(name in one(chromium, "main").text for name in analysis.themes["name"])
    chromium.switch_to.default_content()
