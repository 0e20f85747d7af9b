"""The whole path against llama.cpp on loopback. scripts/test-llm prepares the server and the models."""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import numpy as np
import pytest
from prose import check_prose, summarize_groups
from runs import subject, write_texts

FOLDER = Path(os.environ.get("CONSPECT_LLAMA", ""))
KEY = {"CONSPECT_API_KEY": "key-for-this-test"}

pytestmark = pytest.mark.skipif("CONSPECT_LLAMA" not in os.environ, reason="needs llama.cpp; run make test-llm")


@contextlib.contextmanager
def serve(model, *options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY["CONSPECT_API_KEY"]]
    with open(FOLDER / f"{model}.log", "w") as log:
        command = [FOLDER / "env/bin/llama-server", "-m", FOLDER / f"{model}.gguf", *address, *options]
        server = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert server.poll() is None, f"see {log.name}"
            with contextlib.suppress(OSError):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/health")
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="module")
def llm():
    with serve("chat", "--ctx-size", "1536", "--parallel", "1", "--threads", "1") as url:
        yield "--llm", url, "--llm-model", "SmolLM2"


def test_a_run_gets_screened_prose_and_its_rerun_makes_no_call(conspect, llm, tmp_path):
    texts = subject("food")[::3] + subject("login")[::3] + subject("parking")[::3]
    arguments = ("run", write_texts(tmp_path / "in.csv", texts), "--themes", 3, "--words", 40, "-o", tmp_path / "out")
    first = conspect(*arguments, *llm, "--format", "json", env=KEY)
    print(first.stderr, (tmp_path / "out/summary.md").read_text())
    result = json.loads(first.stdout)
    holders = [result, *result["themes"]]
    for holder in holders:
        check_prose(holder, holder["summary"], {f"r{number}": text for number, text in enumerate(texts)})
    losses = {holder["prose"]["lost"] for holder in holders}
    assert None in losses and losses <= {None, "no sentence passed the screen", "the reply was cut off"}
    second = conspect(*arguments, *llm, "--format", "json", env=KEY)
    assert second.stdout == first.stdout and ": 0 calls" in second.stderr


def test_an_overflow_is_told_from_other_errors(conspect, llm, tmp_path):
    texts = [
        f"Order {7919 * number} of {104729 * number} arrived with part {1299709 * number} broken."
        for number in range(90)
    ]
    groups = {"long": [f"{text} {other}" for text, other in zip(texts, subject("food") * 3, strict=True)]}
    _, results = summarize_groups(conspect, tmp_path, groups, *llm, "--words", 2000, "--summarizer", "tedes", env=KEY)
    assert results["long"]["prose"]["lost"] == "the texts overflowed the model's context"


def test_a_wrong_key_fails_before_any_text_is_sent(conspect, llm, example, tmp_path):
    done = conspect("run", example, "-o", tmp_path / "out", *llm, env={"CONSPECT_API_KEY": "another-key"}, check=False)
    assert done.returncode == 2 and "does not accept the key" in done.stderr and "Sending" not in done.stderr


def test_embeddings_equal_those_of_our_own_encoder(conspect, tmp_path):
    table = write_texts(tmp_path / "in.csv", [*subject("food"), "A very long text. " * 300])
    conspect("embed", table, "--text", "text", "--thorough", "-o", tmp_path / "own.npy")
    with serve("embedding", "--embeddings", "--threads", "1") as url:
        server = ("--embed-url", url, "--embedding-model", "MiniLM", "--llm-cache", tmp_path / "replies.db")
        done = conspect("embed", table, "--text", "text", *server, "-o", tmp_path / "served.npy", env=KEY)
    own, served = np.load(tmp_path / "own.npy"), np.load(tmp_path / "served.npy")
    cosines = (own * served).sum(axis=1) / np.linalg.norm(own, axis=1) / np.linalg.norm(served, axis=1)
    assert cosines[:-1].min() > 0.999 and cosines[-1] > 0.5 and "only their starts" in done.stderr
