"""A tiny T5 and vec2text, against what `bench/t5.py --record` saved from PyTorch."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import tiny_t5
from distributions import read_distribution, replace_mean
from runs import write_texts

CASES = json.loads(Path(__file__).with_name("t5_reference.json").read_text())
TEXTS = ["w1 w2 w3 w4", "w2 w3 w9 w10 w11", "w20 w3 w5"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {space: tiny_t5.write_vec2text(tmp_path_factory.mktemp(space), space) for space in ("full", "raw")}


def fit(conspect, folder, texts, *options, name="saved", check=True):
    table = write_texts(folder / "in.csv", texts)
    return conspect("distribution", "fit", table, "--text", "text", "-o", folder / name, *options, check=check)


def test_logits_and_outputs_are_those_of_transformers(program, tmp_path):
    cases = [case for case in CASES if "greedy" in case]
    command = [program.with_name("t5_probe"), tiny_t5.write_t5(tmp_path), "40"]
    printed = subprocess.run(command, input="\n".join(case["input"] for case in cases), text=True, capture_output=True)
    for case, line in zip(cases, printed.stdout.splitlines(), strict=True):
        ours = json.loads(line)
        assert ours.pop("logits")[-1] == pytest.approx(case["logits"], abs=1e-3)
        assert ours == {key: case[key] for key in ours}


@pytest.mark.parametrize("case", [case for case in CASES if "space" in case], ids="{0[space]}-{0[steps]}".format)
def test_the_loop_is_that_of_the_reference(conspect, models, tmp_path, case):
    options = models[case["space"]]
    fit(conspect, tmp_path, [case["input"]], *options)
    assert read_distribution(tmp_path / "saved")[1] == pytest.approx(case["vector"], abs=2e-4)
    replace_mean(tmp_path / "saved", case["vector"])
    settings = ["--samples", 1, "--temperature", 0, "--steps", case["steps"], "--beam", case["beam"]]
    (ours,) = json.loads(
        conspect("distribution", "sample", tmp_path / "saved", "--format", "json", *settings, *options).stdout
    )
    assert (ours["text"], ours["kind"]) == (case["text"], "reconstructed")
    assert ours["cosine"] == pytest.approx(case["cosine"], abs=2e-4)


def test_vec2text_summarizes_alike_at_any_thread_count(conspect, models, tmp_path):
    table = write_texts(tmp_path / "in.csv", TEXTS)
    options = [
        "--summarizer",
        "vec2summ",
        "--embedding-model",
        "lexical",
        "--samples",
        3,
        "--steps",
        1,
        *models["full"],
    ]
    one, two = (
        conspect("summarize", table, "--text", "text", "--format", "json", "--threads", n, *options) for n in (1, 2)
    )
    assert one.stdout == two.stdout
    result = json.loads(one.stdout)
    assert (result["vec2summ"]["inverter"], result["vec2summ"]["encoder"]) == ("vec2text", "gtr (full)")
    assert {sentence["kind"] for sentence in result["sentences"]} == {"reconstructed"}


def test_the_two_spaces_are_never_mixed(conspect, models, tmp_path):
    for space, options in models.items():
        fit(conspect, tmp_path, TEXTS, *options, name=space)
    for done in (
        conspect("distribution", "merge", tmp_path / "raw", tmp_path / "full", "-o", tmp_path / "both", check=False),
        conspect("distribution", "sample", tmp_path / "raw", *models["full"], check=False),
        fit(conspect, tmp_path, TEXTS, *models["full"][:-1], models["raw"][-1], check=False),
    ):
        assert done.returncode == 2 and "raw" in done.stderr and "full" in done.stderr


def test_weights_that_belie_their_config_are_refused(conspect, tmp_path):
    options = tiny_t5.write_vec2text(tmp_path, "full")
    tiny_t5.write_vec2text(tmp_path / "other", "raw", tiny_t5.tensors(seed=5))
    shutil.copy(tmp_path / "other/gtr/model.safetensors", tmp_path / "gtr")
    assert "trained on another encoder" in fit(conspect, tmp_path, TEXTS, *options, check=False).stderr
    shutil.copy(tmp_path / "other/hypothesizer/model.safetensors", tmp_path / "hypothesizer")
    assert (
        "names one GTR space, and its weights the other" in fit(conspect, tmp_path, TEXTS, *options, check=False).stderr
    )
    (tmp_path / "corrector/config.json").write_text('{"embedder_model_api": "text-embedding-ada-002"}')
    done = fit(conspect, tmp_path, TEXTS, *options, check=False)
    assert done.returncode == 2 and "ada-002" in done.stderr and "--corrector" in done.stderr


def test_without_the_models_the_error_names_the_way_out(conspect, tmp_path):
    table = write_texts(tmp_path / "in.csv", TEXTS)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = conspect(
        "summarize",
        table,
        "--text",
        "text",
        "--summarizer",
        "vec2summ",
        "--inverter",
        "vec2text",
        env=offline,
        check=False,
    )
    assert done.returncode == 1 and "--hypothesizer FOLDER" in done.stderr and "--inverter search" in done.stderr


def test_the_published_models_recover_a_sentence(conspect, tmp_path):
    text, offline = "The train to the airport leaves every twenty minutes.", {"HF_HUB_OFFLINE": "1"}
    table = write_texts(tmp_path / "in.csv", [text])
    options = ["--summarizer", "vec2summ", "--inverter", "vec2text", "--samples", "1", "--temperature", "0"]
    options += ["--text", "text", "--embedding-model", "lexical", "--format", "json"]
    done = conspect("summarize", table, *options, env=offline, check=False)
    if "not in the cache" in done.stderr:
        pytest.skip("the published vec2text models are not downloaded; any job with --inverter vec2text fetches them")
    assert done.returncode == 0, done.stderr
    (found,) = json.loads(done.stdout)["vec2summ"]["reconstructions"]
    assert found["cosine"] > 0.9 and "airport" in found["text"].lower()
