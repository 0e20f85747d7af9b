import json

import numpy as np
import pytest
from distributions import read_distribution
from runs import subject, write_texts

TEXTS = subject("food") + subject("login")


@pytest.fixture
def fit(conspect, tmp_path):
    def saved(name, texts, *options, vectors=None):
        if vectors is not None:
            np.save(tmp_path / f"{name}.npy", vectors)
            options = ("--vectors", tmp_path / f"{name}.npy")
        table = write_texts(tmp_path / f"{name}.csv", texts)
        conspect("distribution", "fit", table, "--text", "text", "-o", tmp_path / name, *options)
        return tmp_path / name

    return saved


def unit_vectors(count, dimensions):
    vectors = np.random.default_rng(1).normal(0.5, np.linspace(0.2, 2, dimensions), (count, dimensions))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def numbered(count):
    return [f"answer number {number}" for number in range(count)]


def assert_moments(path, vectors, tolerance=2e-5):
    count, mean, covariance = read_distribution(path)
    assert count == len(vectors)
    assert np.abs(mean - vectors.mean(0)).max() < tolerance
    assert np.abs(covariance - np.cov(vectors.T, bias=True)).max() < tolerance


@pytest.mark.parametrize("count", [1, 2, 5, 1300])
def test_moments_are_numpys_at_one_size(fit, count):
    vectors = unit_vectors(count, 12)
    saved = fit("saved", numbered(count), vectors=vectors)
    assert_moments(saved, vectors)
    assert saved.stat().st_size == 1024 + 8 * 12 * 13
    assert b"answer" not in saved.read_bytes()


def test_a_model_reads_cleaned_texts_and_repeats_count(conspect, fit, tmp_path):
    clean = [*TEXTS[:5], TEXTS[0], TEXTS[0]]
    conspect("embed", write_texts(tmp_path / "clean.csv", clean), "--text", "text", "-o", tmp_path / "clean.npy")
    noisy = [
        f"RT @user{number}: {text}  #tag{number} https://example.com/{number}" for number, text in enumerate(clean)
    ]
    assert_moments(fit("noisy", noisy), np.load(tmp_path / "clean.npy").astype(float))


def test_merged_shards_are_the_whole_and_sample_alike(conspect, fit, tmp_path):
    texts, vectors = numbered(60), unit_vectors(60, 12)
    shards = [fit(f"from{a}", texts[a:b], vectors=vectors[a:b]) for a, b in [(0, 1), (1, 45), (45, 60)]]
    done = conspect("distribution", "merge", *shards, "-o", tmp_path / "merged", "--format", "json")
    assert json.loads(done.stdout) == {"texts": 60, "encoder": "vectors", "dimensions": 12}
    assert_moments(tmp_path / "merged", vectors)

    def sample(saved, *options):
        conspect("distribution", "sample", saved, "-o", tmp_path / "samples.npy", *options)
        return np.load(tmp_path / "samples.npy")

    whole = sample(fit("whole", texts, vectors=vectors))
    assert whole.shape == (10, 12)
    assert np.abs(sample(tmp_path / "merged") - whole).max() < 1e-4
    assert np.abs(sample(tmp_path / "merged", "--seed", 1) - whole).max() > 0.1


def test_samples_of_fewer_texts_than_dimensions_have_the_ridge_and_the_temperature(conspect, fit, tmp_path):
    vectors = unit_vectors(4, 12)
    saved = fit("saved", numbered(4), vectors=vectors)
    conspect("distribution", "sample", saved, "--samples", 40_000, "-o", tmp_path / "samples.npy")
    expected = 1.2 * (np.cov(vectors.T, bias=True) + 1e-4 * np.eye(12))
    whitened = (np.load(tmp_path / "samples.npy") - vectors.mean(0)) @ np.linalg.inv(np.linalg.cholesky(expected)).T
    assert np.abs(whitened.mean(0)).max() < 0.03
    assert np.abs(np.cov(whitened.T) - np.eye(12)).max() < 0.03


def test_a_saved_distribution_is_told_in_the_words_of_other_texts(conspect, fit, tmp_path):
    saved, table = (
        fit("parking", subject("parking")[::3]),
        write_texts(tmp_path / "all.csv", (TEXTS + subject("parking"))[1::4]),
    )
    options = ["--text", "text", "--summarizer", "vec2summ", "--distribution-file", saved, "--samples", 3, "--steps", 1]
    sentences = json.loads(conspect("summarize", table, *options, "--format", "json").stdout)["sentences"]
    assert sentences and all("park" in sentence["text"].lower() for sentence in sentences)
    done = conspect("summarize", table, *options, "--embedding-model", "lexical", check=False)
    assert done.returncode == 2 and "all-MiniLM-L6-v2" in done.stderr and "lexical" in done.stderr


def test_other_spaces_and_damaged_files_are_refused(conspect, fit, tmp_path):
    first, second = (fit(name, subject(name), "--embedding-model", "lexical") for name in ("food", "login"))
    whole = first.read_bytes()
    damaged = {"empty": b"", "cut": whole[:-1], "table": b"id,text\n", "nan": whole[:-8] + np.float64("nan").tobytes()}
    for name, content in damaged.items():
        (tmp_path / name).write_bytes(content)
    for other in [second, tmp_path / "missing", *(tmp_path / name for name in damaged)]:
        done = conspect("distribution", "merge", first, other, "-o", tmp_path / "merged", check=False)
        assert done.returncode == 2 and str(other) in done.stderr
    assert not (tmp_path / "merged").exists()
    assert conspect("distribution", "sample", first, "-o", first, check=False).returncode == 2
    assert "-o FILE.npy" in conspect("distribution", "sample", first, check=False).stderr
    assert first.read_bytes() == whole
