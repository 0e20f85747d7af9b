"""The report's figures: the map against UMAP, false and planted trends, a change of mix, and size and opening time.

    python bench/report.py [--parts map,dates,size]
    python bench/report.py --parts picture      # makes docs/report.png again

"size" and "picture" need Chromium and its driver. Runs are kept in build/bench, and their vectors reused.
"""

import argparse
import io
import itertools
import json
import shutil
import sqlite3
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import corpora
import numpy as np
from common import DATA, ROOT, conspect, print_table, shrunk, work_folder
from numpy.typing import NDArray
from probe import built_probe

SETS = {"app-store-reviews": "app", "airline-tweets": "airline"}
NEIGHBOURS = 15
PROBES = 2000
FRAMES = 60
SCREEN = {"width": 1280, "height": 860, "deviceScaleFactor": 1, "mobile": False}
Rows = NDArray[np.float32]


def analyse(source: Path, folder: Path, *options: str) -> Path:
    conspect("run", source, "-o", folder, *options)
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


def processor_seconds(driver: Any, action: Callable[[], None]) -> float:
    """In all of the browser's processes: what one core would need, however busy the machine is."""
    import psutil

    def spent() -> dict[int, float]:
        processes = psutil.Process(driver.service.process.pid).children(recursive=True)
        return {process.pid: sum(process.cpu_times()[:2]) for process in processes}

    before = spent()
    action()
    return sum(seconds - before.get(pid, 0) for pid, seconds in spent().items())


def open_page(driver: Any, page: Path) -> None:
    """Returns once it has been painted."""
    driver.get(page.resolve().as_uri())
    driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")


def zoom_map(driver: Any) -> None:
    driver.execute_async_script(
        """const [frames, done] = arguments;
        const canvas = document.querySelector("#map canvas");
        canvas.scrollIntoView({ block: "center" });
        (async () => {
          for (let step = 0; step < frames; step++) {
            canvas.dispatchEvent(new KeyboardEvent("keydown", { key: step % 2 ? "-" : "+" }));
            await new Promise(requestAnimationFrame);
          }
        })().then(done);""",
        FRAMES,
    )


def measure_page(driver: Any, name: str, folder: Path) -> list[str]:
    page, openings = folder / "report.html", []
    for _ in range(3):
        driver.get("about:blank")
        openings.append(processor_seconds(driver, lambda: open_page(driver, page)))
    frame = processor_seconds(driver, lambda: zoom_map(driver)) / FRAMES
    records = json.loads((folder / "result.json").read_text())["documents"]["total"]
    size = page.stat().st_size / 1e6
    return [name, f"{records:,}", f"{size:.1f} MB", f"{statistics.median(openings):.2f} s", f"{1000 * frame:.0f} ms"]


def take_picture(work: Path) -> None:
    from PIL import Image

    folder = analyse(ROOT / "examples/feedback.csv", work / "example", "--date", "date", "--compare", "rating")
    with start_browser() as driver:
        open_page(driver, folder / "report.html")
        picture = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(ROOT / "docs/report.png", optimize=True)


def repeat_tweets(work: Path, records: int) -> Path:
    """The airline tweets over and over, for a corpus that is large and has filters."""
    path = work / f"tweets-{records}.jsonl"
    rows = corpora.documents("airline-tweets")
    with path.open("w", encoding="utf-8") as file:
        for row in itertools.islice(itertools.cycle(rows), records):
            print(json.dumps({key: row[key] for key in ("text", "date", "airline", "sentiment")}), file=file)
    return path


def analyse_large(work: Path, records: int) -> dict[str, Path]:
    """With the lexical encoder, which is quick, and gives a page of the same kind."""
    filters = ["--date", "date", "--compare", "airline", "--compare", "sentiment"]
    sources: list[tuple[Path, list[str]]] = [(corpora.newsgroups().path, []), (corpora.wordnet().path, [])]
    sources += [(repeat_tweets(work, records), filters)]
    return {
        source.stem: analyse(source, source.with_suffix(".lexical"), "--embedding-model", "lexical", *options)
        for source, options in sources
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default="map,dates,size")
    parts, work = parser.parse_args().parts.split(","), work_folder()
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
        folders |= analyse_large(work, shrunk(120_000))
        with start_browser() as driver:
            rows = [measure_page(driver, *each) for each in folders.items()]
        print_table(["Set", "Records", "Size", "To open", "A frame of the map"], rows)


if __name__ == "__main__":
    main()
