"""Every command in the manual is run, on the example under the names that the page gives its files."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import tiny_t5
from mock_llm import MockLlm
from runs import read_csv, write_csv

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_of(page):
    return re.findall(r"^    (conspect (?:.*\\\n)*.*)", page.read_text(), re.MULTILINE)


def records(example, name):
    """A third of the example, or for a later batch a twelfth, with the columns that the pages speak of."""
    rows = read_csv(example)
    for number, row in enumerate(rows[1::12] if name in ("march", "today", "february") else rows[::3]):
        group = ("north", "south", "west")[number % 3]
        cells = dict.fromkeys(["id", "ticket", "response"], row["id"])
        cells |= {"rating": row["rating"], "age": 15 + number % 50, "weight": 1}
        cells |= dict.fromkeys(["date", "created", "published"], row["date"])
        cells |= dict.fromkeys(["region", "product", "hotel", "category", "subject", "set"], group)
        texts = {"survey": ["Q7", "Q8"], "next-wave": ["Q7"], "papers": ["abstract"]}.get(name, ["text"])
        papers = {"title": f"Report {number}", "authors": f"A{number % 40}; B{number % 30}"}
        yield cells | dict.fromkeys(texts, row["feedback"]) | (papers if name == "papers" else {})


def supply(path, example):
    """Makes a file that the reader is expected to have."""
    rows = list(records(example, path.stem))
    if path.name == "corrected.xlsx":
        book = openpyxl.load_workbook(path.with_name("coded") / "workbook.xlsx")
        name = next(cell for row in book["Themes"].iter_rows() for cell in row if cell.value == "Waiting times")
        name.value = "Waits"
        book.save(path)
    elif path.name == "citations.csv":
        write_csv(path, [(rows[0]["id"], rows[1]["id"], 1)], ("source", "target", "weight"))
    elif path.stem in ("gold", "references"):
        key = "group" if path.stem == "gold" else "set"
        path.write_text("\n".join(json.dumps({key: row["set"], "summary": row["text"]}) for row in rows[:3]))
    elif path.suffix == ".txt":
        path.write_text(rows[0]["text"])
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for cells in [rows[0].keys(), *(row.values() for row in rows)]:
            book.active.append(list(cells))
        book.save(path)
    else:
        write_csv(path, [row.values() for row in rows], rows[0].keys())


@pytest.mark.parametrize("page", filter(commands_of, PAGES), ids=lambda page: page.stem)
def test_each_command_of_a_page_succeeds(page, program, conspect, example, tmp_path):
    (tmp_path / "examples").symlink_to(example.parent)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/conspect").symlink_to(program)
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path)}
    environment.setdefault(
        "HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface")
    )
    with MockLlm() as llm:
        for command in commands_of(page):
            inputs = re.sub(r"(-o|--export-codebook) \S+|#.*", "", command)
            for name in re.findall(r"(?<= )[\w-]+\.(?:csv|xlsx|jsonl|txt)\b", inputs):
                if not (tmp_path / name).exists():
                    supply(tmp_path / name, example)
            for name in re.findall(r"(?<= )(\w+)-conspect\b", inputs):
                if not (tmp_path / f"{name}-conspect").exists():
                    supply(tmp_path / f"{name}.csv", example)
                    conspect("run", f"{name}.csv", "--themes", 8, cwd=tmp_path)
            for name in re.findall(r"(?<= )(\w+)\.dist\b", inputs):
                if not (tmp_path / f"{name}.dist").exists():
                    supply(tmp_path / f"{name}.csv", example)
                    conspect("distribution", "fit", f"{name}.csv", "-o", f"{name}.dist", cwd=tmp_path)
            command = re.sub(r"http://localhost:\d+/v1|\bURL\b", llm.url, command)
            command = re.sub(r"(--(?:llm|judge|embedding)-model) \S+", r"\1 mock", command)
            if "--inverter vec2text" in command.partition("#")[0]:
                tiny = tiny_t5.write_vec2text(tmp_path / "vec2text", "full")
                command = command.replace("--inverter vec2text", shlex.join(map(str, tiny)))
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_link_leads_to_a_page_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], name


def test_the_command_reference_is_the_programs_help(program):
    made = subprocess.check_output([sys.executable, ROOT / "scripts/command_reference.py", program], text=True)
    assert (ROOT / "docs/commands.md").read_text() == made


def test_the_readmes_demo_commands_write_a_report(program, example, tmp_path):
    """The program is built already, so make is told to leave that step out."""
    for name, target in (("Makefile", ROOT / "Makefile"), ("examples", example.parent), ("build", program.parent)):
        (tmp_path / name).symlink_to(target)
    supply(tmp_path / "reviews.csv", example)
    supply(tmp_path / "it's $(odd); really.csv", example)
    commands = re.findall("^    (make demo[^#]*)", (ROOT / "README.md").read_text(), re.MULTILINE)
    for words in [*map(str.split, commands), ["make", "demo", "INPUT=it's $(odd); really.csv"]]:
        subprocess.run([*words, "--old-file=build"], cwd=tmp_path, check=True, capture_output=True)
    assert len(list(tmp_path.glob("*-conspect/report.html"))) == 3


def test_the_command_that_scores_sentence_ends_records_them(program, data, tmp_path):
    (command,) = re.findall("`(build/conspect_tests .*)`", (ROOT / "docs/languages.md").read_text())
    (tmp_path / "build").symlink_to(program.parent)
    subprocess.run(command, shell=True, cwd=tmp_path, env=os.environ | {"CONSPECT_DATA": str(data)}, check=True)
    (case,) = json.loads((tmp_path / "test_detail.json").read_text())["testsuites"][0]["testsuite"]
    assert f"**{case['en'].replace('/', ' of ')}**" in (ROOT / "docs/languages.md").read_text()


def test_another_system_is_told_its_packages(tmp_path):
    (tmp_path / "release").write_text("ID=fedora\n")
    environment = os.environ | {"OS_RELEASE_FILE": str(tmp_path / "release")}
    printed = subprocess.check_output([ROOT / "scripts/install-packages", "build"], env=environment, text=True)
    assert "nothing is installed" in printed and "libdnnl-dev" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_make_target_that_a_page_names_is_there(page):
    for target in re.findall(r"`make ([\w-]+)", page.read_text()):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize("command", ["", "run", "summarize", "evaluate", "embed", "add", "edit", "search", "assign"])
def test_the_papers_stay_out_of_plain_help(conspect, command):
    assert not re.search("d2cs|tedes|vec2summ|vec2text", conspect(*command.split(), "--help").stdout, re.IGNORECASE)


@pytest.mark.parametrize("command", ["", "run"])
def test_the_papers_options_are_in_the_full_help(conspect, command):
    printed = conspect(*command.split(), "--help-all").stdout
    assert all(option in printed for option in ("--d2cs-lambda", "--tedes-topics", "--inverter"))
