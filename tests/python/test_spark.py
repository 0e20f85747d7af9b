"""On a real cluster. The last test kills one of its workers."""

import contextlib
import json
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from cluster import QUICK_JAVA, Cluster
from distributions import read_distribution
from pages import page_data
from runs import at_level, subject

import conspect
import conspect.spark

pytestmark = pytest.mark.filterwarnings("error:PySpark does not yet fully support pandas:FutureWarning:pyspark.sql")

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = {"text": "the.review", "date": "day", "compare": ["shop"], "sample": 150, "quiet": True}
PARTITIONS = 23
# Optimizing would take longer than these jobs do.
SHORT_LIVED = {f"spark.{part}.extraJavaOptions": QUICK_JAVA for part in ("driver", "executor")}
RARE = [
    f"The {part} of the telescope {fault}."
    for part in ("mirror", "eyepiece", "lens", "tripod", "finder")
    for fault in ("blurs the stars", "cannot show Saturn", "hides the galaxies", "fogs up under the night sky")
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Spark takes relative paths from the folder that it started in."""
    folder = tmp_path_factory.mktemp("cluster")
    with contextlib.chdir(folder), Cluster(folder, **SHORT_LIVED) as running:
        yield running


@pytest.fixture(scope="module")
def rows():
    choose = random.Random(0).choice
    common = subject("food") + subject("login") + subject("parking")
    texts = [f"{choose(common)[:-1]} on visit {row}." for row in range(2400)] + RARE + [None, "", "n/a"]
    return pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(len(texts))],
            "the.review": texts,
            "day": [f"2026-{choose(range(1, 10)):02}-{choose(range(1, 29)):02}" for _ in texts],
            "shop": [choose(["north", "south", None]) for _ in texts],
        }
    )


@pytest.fixture(scope="module")
def table(cluster, rows, tmp_path_factory):
    file = tmp_path_factory.mktemp("rows") / "rows.parquet"
    rows.to_parquet(file)
    return cluster.spark.read.parquet(str(file))


def collected(placed):
    return placed.toArrow().sort_by("id").select(["id", "theme_id", "theme", "fit", "note"]).to_pylist()


@pytest.fixture(scope="module")
def job(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    return folder, collected(conspect.spark.analyze(table.repartition(2), output=folder, **OPTIONS))


def test_assignments_equal_those_of_one_machine(job, rows, table):
    folder, placed = job
    expected = conspect.load(folder / "project").assign(rows).sort_values("id")[list(placed[0])]
    assert placed == expected.astype(object).where(expected.notna(), None).to_dict("records")
    assert collected(conspect.spark.assign(table.repartition(5), folder / "project")) == placed


def test_the_report_counts_every_row(job, rows):
    folder, placed = job
    result = json.loads((folder / "result.json").read_text())
    sizes = Counter(row["theme_id"] for row in placed)
    assert (result["documents"]["total"], result["documents"]["set_aside"]) == (len(rows), 3)
    assert result["documents"]["placed"] == len(rows) - sizes.pop(None)
    assert {theme["id"]: theme["size"] for theme in at_level(result) if theme["size"]} == sizes
    assert page_data(folder)
    texts = dict(zip(rows["id"], rows["the.review"], strict=True))
    for sentence in (sentence for theme in result["themes"] for sentence in theme["summary"]):
        source = sentence["sources"][0]
        assert texts[source["document"]].encode()[source["start"] : source["end"]].decode() == sentence["text"]


def test_counts_by_date_and_column_equal_those_of_one_machine(table, tmp_path):
    """With every row in the sample, the project has counted them too."""
    conspect.spark.analyze(table.where("id LIKE '%3'"), output=tmp_path, **OPTIONS | {"sample": 1000})
    counted = json.loads((tmp_path / "result.json").read_text())
    expected = conspect.load(tmp_path / "project").result
    assert expected["themes"] and expected["time"] and expected["compare"]
    for key in ("documents", "no_theme", "themes", "time", "compare"):
        assert counted[key] == expected[key], key


def test_a_subject_that_the_sample_missed_is_found(job):
    _, placed = job
    themes = Counter(row["theme_id"] for row in placed if 2400 <= int(row["id"][1:]) < 2400 + len(RARE))
    theme, found = themes.most_common(1)[0]
    assert theme and found >= 15 and sum(row["theme_id"] == theme for row in placed) == found


def test_vec2summ_has_the_moments_of_every_row(table, rows, tmp_path):
    options = {"text": "the.review", "sample": 100, "summarizer": "vec2summ", "quiet": True}
    conspect.spark.analyze(table.where("id LIKE '%1'").repartition(3), output=tmp_path / "out", **options)
    conspect.fit_distribution(rows[rows["id"].str.endswith("1")], tmp_path / "whole", text="the.review")
    for merged, whole in zip(*map(read_distribution, (tmp_path / "out/distribution", tmp_path / "whole")), strict=True):
        assert merged == pytest.approx(whole, abs=1e-6)
    assert json.loads((tmp_path / "out/result.json").read_text())["summary"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"text": "missing"}, "missing"), ({"weight": "shop"}, "`weight`"), ({"date": "shop"}, "north.*ISO 8601")],
)
def test_bad_options_are_refused(table, options, message, tmp_path):
    with pytest.raises(conspect.InputError, match=message):
        conspect.spark.analyze(table, output=tmp_path, **OPTIONS | options)
    assert not any(tmp_path.iterdir())


def test_bytes_that_are_not_utf8_stop_nothing(table, tmp_path):
    broken = table.where("id LIKE '%77'").selectExpr(
        "id", "concat(`the.review`, string(X'FF')) AS text", "concat(shop, string(X'FF')) AS shop"
    )
    options = {"text": "text", "compare": "shop", "embedding_model": "lexical"}
    placed = conspect.spark.analyze(broken, output=tmp_path, quiet=True, **options)
    alone = conspect.load(tmp_path / "project").assign(broken.toArrow().sort_by("id"))
    assert [row["theme_id"] for row in collected(placed)] == alone["theme_id"].to_pylist()
    assert placed.where("theme_id IS NOT NULL").count() > 12


def test_a_wrong_table_is_refused_on_the_driver(rows, table, job, tmp_path):
    with pytest.raises(conspect.InputError, match="1 text column"):
        conspect.spark.assign(table, job[0] / "project", text=["the.review", "shop"])
    with pytest.raises(conspect.InputError, match="no Spark table"):
        conspect.spark.analyze(rows, output=tmp_path, **OPTIONS)


def test_the_manuals_snippets_run(cluster, capsys):
    (cluster.folder / "examples").symlink_to(ROOT / "examples")
    exec("\n".join(re.findall("```python\n(.*?)```", (ROOT / "docs/spark.md").read_text(), re.S)), {})
    theme = conspect.load(cluster.folder / "out/project").assign(["The app logs me out"])["theme_id"][0]
    assert re.search(rf"logs me out *\|{theme} *\|", capsys.readouterr().out)
    assert len(pd.read_parquet(cluster.folder / "placed")) == len(pd.read_csv(ROOT / "examples/feedback.csv"))


def test_other_partitions_and_a_lost_worker_change_nothing(cluster, table, job, tmp_path):
    folder, placed = job
    parts = table.repartition(PARTITIONS)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(conspect.spark.analyze, parts, output=tmp_path / "out", **OPTIONS)
        while not running.done() and not (tmp_path / "out/project/result.json").exists():
            time.sleep(0.05)
        assert cluster.kill_a_worker_midway(running.done, PARTITIONS)
        assert collected(running.result()) == placed
    for name in ("result.json", "summary.md", "report.html"):
        assert (tmp_path / "out" / name).read_bytes() == (folder / name).read_bytes()
