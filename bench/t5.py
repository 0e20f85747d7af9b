"""Compares Conspect's T5 with transformers' on t5-small, and its vec2text with vec2text_torch.py on checkpoints of the
published layout that are made from t5-small and seeded projections.

Fails if any output differs. With --record it rewrites tests/neural/t5_reference.json, of a tiny T5, instead. It needs
the tests to be built, and what bench/requirements.txt lists.
"""

import argparse
import importlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import corpora
import numpy as np
import torch
from common import ROOT, conspect, print_table
from huggingface_hub import hf_hub_download
from probe import built_probe
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer
from vec2text_torch import Vec2Text, describe_t5, load_t5

sys.path.append(str(ROOT / "tests/support"))
tiny_t5, distributions = (importlib.import_module(name) for name in ("tiny_t5", "distributions"))

MODEL = "google-t5/t5-small"
MOST_TOKENS = 40
MOST_LOGIT_ERROR = 1e-3


def as_torch(tensors: dict[str, Any]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(values) for name, values in tensors.items()}


def compare_t5(config: dict[str, Any], tensors: dict[str, Any], tokenizer: Path) -> bool:
    comments = sorted(set(corpora.example_texts()), key=lambda text: (-len(text), text))
    texts = [
        f"translate English to {language}: {comments[20 * at]}" for at, language in enumerate(["German", "French"] * 3)
    ]
    texts += [
        "summarize: " + " ".join(comments[:10]),
        "The <extra_id_0> walks in <extra_id_1> park.",
        "Café ½ 東京",
        "",
    ]
    texts = [" ".join(text.split()) for text in texts]
    command = [built_probe("t5_probe"), MODEL, str(MOST_TOKENS)]
    printed = subprocess.run(command, input="\n".join(texts) + "\n", text=True, check=True, stdout=subprocess.PIPE)
    model, reader = load_t5(config, as_torch(tensors)), Tokenizer.from_file(str(tokenizer))
    same, error = dict.fromkeys(["ids", "greedy", "text", "beams"], 0), 0.0
    for text, line in zip(texts, printed.stdout.splitlines(), strict=True):
        ours, theirs = json.loads(line), describe_t5(model, reader, text, MOST_TOKENS)
        same = {key: count + (ours[key] == theirs[key]) for key, count in same.items()}
        error = max(error, float(np.abs(np.array(ours["logits"]) - theirs["logits"]).max()))
    header = ["Texts", *(f"Same {key}" for key in same), "Largest error of a logit"]
    print_table(header, [[str(len(texts)), *map(str, same.values()), f"{error:.1e}"]])
    return error < MOST_LOGIT_ERROR and set(same.values()) == {len(texts)}


def compare_loop(config: dict[str, Any], tensors: dict[str, Any], tokenizer: Path, work: Path) -> bool:
    texts = [text for text in sorted(set(corpora.example_texts())) if len(text) > 60 and text.isascii()][:8]
    rows, passed = [], True
    for space, steps, beam in [("full", 5, 4), ("raw", 2, 1)]:
        options = tiny_t5.write_vec2text(work, space, tensors, tokenizer.read_bytes(), 32, 16, save)
        reference, saved = Vec2Text(work, config), work / "texts.distribution"
        table = "\n".join(json.dumps({"text": text}) for text in texts)
        conspect("distribution", "fit", "-", "--text", "text", "-o", saved, *options, stdin=table)
        mean = reference.embed(texts).mean(0).numpy()
        error = np.abs(distributions.read_distribution(saved)[1] - mean).max() / np.linalg.norm(mean)
        conspect("distribution", "sample", saved, "--samples", 2, "-o", work / "samples.npy")
        settings = ["--samples", 2, "--steps", steps, "--beam", beam, "--format", "json"]
        ours = json.loads(conspect("distribution", "sample", saved, *settings, *options))
        theirs = [reference.invert(target, steps, beam) for target in torch.from_numpy(np.load(work / "samples.npy"))]
        same = sum(
            a["text"] == b["text"] and abs(a["cosine"] - b["cosine"]) < 2e-4 for a, b in zip(ours, theirs, strict=True)
        )
        print(*(each["text"] for each in ours + theirs), sep="\n", file=sys.stderr)
        rows.append([space, str(steps), str(beam), f"{error:.1e}", f"{same} of {len(ours)}"])
        passed = passed and error < 1e-4 and same == len(ours)
    print_table(["Space", "Steps", "Beam", "Error of the mean vector", "Same text and cosine"], rows)
    return passed


def record(work: Path) -> None:
    generator = random.Random(1)
    texts = [" ".join(generator.choices(tiny_t5.WORDS, k=size)) for size in (1, 3, 6, 9, 20, 150)]
    model, tokenizer = (
        load_t5(tiny_t5.CONFIG, as_torch(tiny_t5.tensors())),
        Tokenizer.from_str(tiny_t5.tokenizer().decode()),
    )
    cases: list[dict[str, Any]] = []
    for text in texts:
        case = describe_t5(model, tokenizer, text, MOST_TOKENS)
        cases.append({"input": text} | case | {"logits": np.round(case["logits"][-1], 5).tolist()})
    for space in ("full", "raw"):
        tiny_t5.write_vec2text(work, space)
        reference = Vec2Text(work, tiny_t5.CONFIG)
        for text, (steps, beam) in zip(texts[1:], [(0, 1), (3, 1), (2, 2), (5, 4)], strict=False):
            vector = np.round(reference.embed([text])[0].double().numpy(), 6)
            settings = {"input": text, "space": space, "steps": steps, "beam": beam, "vector": vector.tolist()}
            cases.append(settings | reference.invert(torch.from_numpy(vector).float(), steps, beam))
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (ROOT / "tests/neural/t5_reference.json").write_text(f"[\n{lines}\n]\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as work:
        if arguments.record:
            record(Path(work))
            return 0
        published = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
        config = {key: published[key] for key in tiny_t5.CONFIG}
        tensors, tokenizer = (
            load_file(hf_hub_download(MODEL, "model.safetensors")),
            Path(hf_hub_download(MODEL, "tokenizer.json")),
        )
        return (
            0
            if all([compare_t5(config, tensors, tokenizer), compare_loop(config, tensors, tokenizer, Path(work))])
            else 1
        )


if __name__ == "__main__":
    sys.exit(main())
