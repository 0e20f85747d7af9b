"""Python reaches what the command does, with the same results."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from projects import REPORTS
from runs import subject

import conspect
from conspect._options import AnalysisOptions

LEXICAL = {"embedding_model": "lexical", "quiet": True}


@pytest.fixture
def analysis(texts):
    frame = pd.DataFrame({"id": [f"r{row}" for row in range(60)], "text": texts[:60]})
    return conspect.analyze(frame, text="text", **LEXICAL)


def test_every_option_of_run_is_a_typed_argument(command):
    options = set(re.findall(r"^  (?:-\w,)?--([a-z0-9-]+)", command("run", "--help-all").stdout, re.M))
    arguments = {name.rstrip("_").replace("_", "-") for name in AnalysisOptions.__annotations__}
    assert options - {"help", "help-all", "output", "format", "vectors"} == arguments - {"name", "embeddings"}


def test_the_wheel_has_the_command_its_types_and_its_licences(command, example):
    own = subprocess.check_output([Path(sys.executable).with_name("conspect"), "inspect", example], text=True)
    assert own == command("inspect", example).stdout
    package = Path(conspect.__file__).parent
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    notice = next(package.parent.glob("conspect-*.dist-info/licenses/bundled/README")).read_text()
    libraries = list((package.parent / "conspect.libs").iterdir())
    assert libraries and all(library.name in notice for library in libraries)


@pytest.mark.parametrize("summarizer", ["coverage", "tedes", "vec2summ"])
def test_summaries_equal_the_commands(summarizer, texts, command):
    options = ("--words", 40, "--summarizer", summarizer, "--format", "jsonl")
    expected = json.loads(command("summarize", "-", *options, stdin="\n".join(texts).encode()).stdout)
    summary = conspect.summarize(texts, words=40, summarizer=summarizer)
    assert [each.text for each in summary] == [each["text"] for each in expected["sentences"]] != []
    for sentence in (each for each in summary if each.kind == "quote"):
        source = sentence.sources[0]
        assert texts[int(source.document) - 1].encode()[source.start : source.end].decode() == sentence.text


def test_a_summary_for_each_group(texts):
    table = conspect.summarize({"text": texts, "part": ["a"] * 30 + ["b"] * 60}, group_by="part", **LEXICAL)
    assert table["group"].tolist() == ["a", "b"] and table["records"].tolist() == [30, 60]
    assert all(sentence["text"] in texts[:30] for sentence in table["sentences"][0])


def test_embed_inspect_and_models(example, feedback, command, tmp_path):
    command("embed", example, "-o", tmp_path / "vectors.npy")
    assert np.array_equal(conspect.embed(feedback), np.load(tmp_path / "vectors.npy"))
    assert conspect.inspect(example) == json.loads(command("inspect", example, "--format", "json").stdout)
    assert any(name.endswith("all-MiniLM-L6-v2") and is_here for name, is_here in conspect.list_models().items())


def test_distributions_are_fitted_merged_and_sampled(texts, tmp_path):
    for name, part in (("a", texts[:40]), ("b", texts[40:])):
        conspect.fit_distribution(part, tmp_path / name)
    assert 90 in conspect.merge_distributions([tmp_path / "a", tmp_path / "b"], tmp_path / "both").values()
    assert conspect.sample_distribution(tmp_path / "both", samples=7).shape == (7, 384)


def test_a_saved_analysis_assigns_as_the_command_does(analysis, command, tmp_path):
    temporary = analysis.folder
    analysis.save(tmp_path / "out")
    assert not temporary.exists()
    new = ["The login page locks my account again", "Volcanoes erupt basalt"]
    printed = command("assign", tmp_path / "out", "-", "--format", "jsonl", stdin="\n".join(new).encode()).stdout
    for opened in (conspect.load(tmp_path / "out"), pickle.loads(pickle.dumps(analysis))):
        found = opened.assign(new)["theme_id"]
        assert found[0] == json.loads(printed.splitlines()[0])["theme_id"] and pd.isna(found[1])


def test_edits_equal_the_commands(analysis, command, tmp_path):
    twin = analysis.save(tmp_path / "twin")
    analysis.save(tmp_path / "own")
    first, second = analysis.themes["id"][:2]
    quoted = analysis.summary.sentences[0].sources[0].document
    steps = [
        (lambda: analysis.hide(quoted), ["hide", quoted]),
        (lambda: analysis.rename(first, "--Dinner"), ["rename", "--", first, "--Dinner"]),
        (lambda: analysis.move(["r0", "r59"], to=second), ["move", "r0", "r59", "--to", second]),
        (lambda: analysis.create("Soup", ["r1", "r2"]), ["create", "Soup", "r1", "r2"]),
        (lambda: analysis.merge(first, second, name="Both"), ["merge", first, second, "--name", "Both"]),
        (lambda: analysis.split("Both", into=2), ["split", "Both", "--into", 2]),
        (lambda: analysis.set_aside("Soup"), ["set-aside", "Soup"]),
        (analysis.undo, ["undo"]),
    ]
    for step, words in steps:
        assert step()
        command("edit", twin, *words)
        assert all((twin / name).read_bytes() == (analysis.folder / name).read_bytes() for name in REPORTS), words
    assert "Soup" in analysis.themes["name"].tolist() and analysis.verify()


def test_a_corrected_table_is_one_edit(analysis):
    documents = analysis.documents
    before = documents["theme_id"].tolist()
    documents.loc[[0, 1], "theme"] = documents["theme"][59]
    analysis.correct(documents)
    assert analysis.documents["theme_id"].tolist() == [before[59]] * 2 + before[2:]
    analysis.undo()
    assert analysis.documents["theme_id"].tolist() == before


def test_saving_never_replaces_edits_unasked(analysis, texts, tmp_path):
    analysis.rename(analysis.themes["id"][0], "Mine")
    analysis.save(tmp_path)
    other = conspect.analyze(texts, **LEXICAL)
    with pytest.raises(conspect.InputError, match="`overwrite`"):
        other.save(tmp_path)
    assert "Mine" in conspect.load(tmp_path).themes["name"].tolist()
    other.save(tmp_path, overwrite=True)
    assert len(conspect.load(tmp_path).documents) == 90


def test_adding_searching_and_scoring(analysis):
    batch = pd.DataFrame({"id": [f"n{row}" for row in range(30)], "text": subject("parking")})
    analysis.add(batch)
    analysis.add(batch)
    assert len(analysis.documents) == 90
    found = analysis.search("parking garage", limit=3)
    assert found.count >= 3 and len(found.hits) == 3 and found.hits["id"].str.startswith("n").all()
    assert analysis.search("volcano").count == 0
    assert 1.0 in analysis.evaluate(label_file=analysis.documents[["id", "theme_id"]], label="theme_id").values()


def test_a_codebook_may_be_a_list_or_a_dict(texts):
    for codebook in (["Food", "Login"], {"Food": "soup, pasta, pizza", "Login": "password, account"}):
        assert {"Food", "Login"} <= set(conspect.analyze(texts, codebook=codebook).themes["name"])


def test_redaction_holds_for_the_tables_too(texts):
    frame = pd.DataFrame({"text": [*texts, "The soup was cold, write to ann@example.org or ask Zebulon"]})
    analysis = conspect.analyze(frame, redact=True, redact_names=["Zebulon"], **LEXICAL)
    for table in (analysis.documents, analysis.mentions, analysis.assign(frame)):
        assert not re.search("example.org|Zebulon", table.to_csv())


def test_a_folder_that_is_no_project_is_refused(tmp_path):
    with pytest.raises(conspect.InputError, match=re.escape(str(tmp_path))):
        conspect.load(tmp_path)
