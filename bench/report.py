"""The report's figures: the map against UMAP, false and planted trends, a change of mix, and size and opening time.

    python bench/report.py [--parts map,dates,size] [--records 120000] [--work FOLDER]
    python bench/report.py --parts picture      # makes docs/report.png again

"map" needs umap-learn; "size" and "picture" need Selenium with Chromium. Runs are kept in the work folder, and their
vectors reused.
"""

import argparse
import itertools
import json
import shutil
import sqlite3
import statistics
import subprocess
from pathlib import Path
from typing import Any

import corpora
import numpy as np
from numpy.typing import NDArray
from probe import DATA, ROOT, built_probe, print_table

SETS = {"app-store-reviews": "app", "airline-tweets": "airline"}
NEIGHBOURS = 15
PROBES = 2000
SCREEN = {"width": 1280, "height": 860, "deviceScaleFactor": 1, "mobile": False}
Rows = NDArray[np.float32]


def analyse(source: Path, folder: Path, *options: str) -> Path:
    command = [str(ROOT / "build/conspect"), "run", str(source), "-o", str(folder), "--quiet", *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder


def read_map(folder: Path) -> tuple[Rows, Rows]:
    """The points of the map, and their texts' vectors as the encoder gave them."""
    database = sqlite3.connect(folder / "conspect.db")
    points = json.loads(database.execute("SELECT analysis FROM questions").fetchone()[0])["map"]
    hash_of = dict(database.execute("SELECT record, text_hash FROM answers"))
    vector_of: dict[int, NDArray[np.int16]] = {}
    for hashes, data in database.execute("SELECT hashes, data FROM vectors"):
        keys = np.frombuffer(hashes, np.int64).tolist()
        vector_of.update(zip(keys, np.frombuffer(data, np.int16).reshape(len(keys), -1), strict=True))
    vectors = np.array([vector_of[hash_of[point["record"]]] for point in points], np.float32) / np.float32(32767)
    return np.array([(point["x"], point["y"]) for point in points], np.float32), vectors


def trustworthiness(vectors: Rows, points: Rows) -> float:
    """Venna and Kaski's, by cosine, as in scikit-learn; but averaged over the first points, which are a fair sample."""
    size, penalties = len(points), []
    for row, cosines in enumerate(vectors[:PROBES] @ vectors.T):
        distances = ((points - points[row]) ** 2).sum(axis=1)
        distances[row], cosines[row] = np.inf, -np.inf
        nearest = np.argpartition(distances, NEIGHBOURS)[:NEIGHBOURS]
        ranks = 1 + (cosines > cosines[nearest, None]).sum(axis=1)
        penalties.append(np.maximum(ranks - NEIGHBOURS, 0).sum())
    return float(1 - 2 * np.mean(penalties) / (NEIGHBOURS * (2 * size - 3 * NEIGHBOURS - 1)))


def compare_maps(name: str, folder: Path) -> list[str]:
    from umap import UMAP

    points, vectors = read_map(folder)
    theirs = UMAP(metric="cosine", random_state=0).fit_transform(vectors)
    return [name, f"{len(points):,}", *(f"{trustworthiness(vectors, each):.3f}" for each in (points, theirs))]


def count_alarms(name: str, folder: Path) -> list[str]:
    probe = built_probe("report_probe")
    few, many = (subprocess.check_output([probe, folder, str(runs)], text=True).split() for runs in (100, 1000))
    return [name, few[0], many[0], many[1]]


def trends_of(word: str, folder: Path) -> list[list[str]]:
    result = json.loads((folder / "result.json").read_text())
    names = {theme["id"]: theme["name"] for theme in result["themes"] if word in " ".join(theme["keywords"]).split()}
    return [
        [names[each["theme"]], each["change"], each["text"]]
        for each in result["time"]["trends"]
        if each["theme"] in names
    ]


def start_browser() -> Any:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"):
        options.add_argument(flag)
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", SCREEN)
    return driver


def open_page(driver: Any, page: Path) -> float:
    """Seconds from the start of loading until the page has been painted."""
    driver.get("about:blank")
    driver.get(page.resolve().as_uri())
    script = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
    return float(driver.execute_async_script(script)) / 1000


def zoom_map(driver: Any) -> float:
    """Milliseconds for a frame, while the map zooms in and out."""
    return float(
        driver.execute_async_script(
            """const canvas = document.querySelector("#map canvas");
            canvas.scrollIntoView({ block: "center" });
            const frame = () => new Promise(requestAnimationFrame);
            frame().then(frame).then(async () => {
              const start = performance.now();
              for (let step = 0; step < 60; step++) {
                canvas.dispatchEvent(new KeyboardEvent("keydown", { key: step % 2 ? "-" : "+" }));
                await frame();
              }
              arguments[0]((performance.now() - start) / 60);
            });"""
        )
    )


def measure_pages(folders: dict[str, Path]) -> list[list[str]]:
    rows = []
    with start_browser() as driver:
        for name, folder in folders.items():
            page = folder / "report.html"
            seconds = statistics.median(open_page(driver, page) for _ in range(3))
            records = json.loads((folder / "result.json").read_text())["documents"]["total"]
            size = page.stat().st_size / 1e6
            rows.append([name, f"{records:,}", f"{size:.1f} MB", f"{seconds:.2f} s", f"{zoom_map(driver):.0f} ms"])
    return rows


def take_picture(work: Path) -> None:
    folder = analyse(ROOT / "examples/feedback.csv", work / "example", "--date", "date", "--compare", "rating")
    with start_browser() as driver:
        open_page(driver, folder / "report.html")
        driver.save_screenshot(str(ROOT / "docs/report.png"))


def repeat_tweets(work: Path, records: int) -> Path:
    """The airline tweets over and over, for a corpus that is large and has filters."""
    path = work / f"tweets-{records}.jsonl"
    rows = corpora.read_lines(DATA / "themes/airline-tweets/documents.jsonl")
    with path.open("w", encoding="utf-8") as file:
        for row in itertools.islice(itertools.cycle(rows), records):
            print(json.dumps({key: row[key] for key in ("text", "date", "airline", "sentiment")}), file=file)
    return path


def analyse_large(work: Path, records: int) -> dict[str, Path]:
    """With the lexical encoder, which is quick, and gives a page of the same kind."""
    filters = ["--date", "date", "--compare", "airline", "--compare", "sentiment"]
    sources: list[tuple[Path, list[str]]] = [(corpora.newsgroups(work).path, []), (corpora.wordnet(work).path, [])]
    sources += [(repeat_tweets(work, records), filters)]
    return {
        source.stem: analyse(source, source.with_suffix(".lexical"), "--embedding-model", "lexical", *options)
        for source, options in sources
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default="map,dates,size")
    parser.add_argument("--records", type=int, default=120_000, help="how many tweets the last page is made from")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench")
    arguments = parser.parse_args()
    parts, work = arguments.parts.split(","), arguments.work
    work.mkdir(parents=True, exist_ok=True)
    if "picture" in parts:
        take_picture(work)
    if parts == ["picture"]:
        return
    folders = {
        name: analyse(DATA / "themes" / name / "documents.jsonl", work / name, "--date", "date", "--compare", column)
        for name, column in SETS.items()
    }
    if "map" in parts:
        print_table(["Set", "Points", "Conspect", "UMAP"], [compare_maps(*each) for each in folders.items()])
    if "dates" in parts:
        alarms = [count_alarms(*each) for each in folders.items()]
        print_table(["Set", "Flagged of 100", "Of 1,000", "Planted and found, of 1,000"], alarms)
        print_table(["Theme", "Change", "Finding"], trends_of("gems", folders["app-store-reviews"]))
    if "size" in parts:
        folders |= analyse_large(work, arguments.records)
        print_table(["Set", "Records", "Size", "Opens in", "A frame of the map"], measure_pages(folders))


if __name__ == "__main__":
    main()
