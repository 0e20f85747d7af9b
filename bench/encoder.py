"""Times the English model in Conspect, sentence-transformers and ONNX Runtime, and prints a Markdown table.

Times cover tokenizing and embedding, with the model loaded and warm. The engines take turns, and each keeps its best
round. The peers get batches of similar lengths, at whichever batch size suits them best. Texts come from
CONSPECT_DATA.
"""

import argparse
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import corpora
import numpy as np
import onnxruntime
import torch
from common import ENGLISH, print_table, shrunk
from huggingface_hub import hf_hub_download
from probe import Probe
from scores import Vectors, cosines
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
WINDOW = 256
BATCH_SIZES = {"short": (8, 32), "long": (1, 8)}

# Texts and a batch size to vectors and seconds.
Run = Callable[[list[str], int], tuple[Vectors, float]]


@dataclass
class Engine:
    name: str
    run: Run
    # Conspect's only: the tokens a second of its precision's matrix products alone.
    limit: dict[str, float] | None = None


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENGLISH, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def sample(texts: list[str], least_tokens: int, budget: int) -> tuple[list[str], int]:
    """Texts of about `budget` tokens in all, cut to the window so that every engine does the same work."""
    tokenizer, chosen, total = load_tokenizer(), [], 0
    for text in texts:
        offsets = tokenizer.encode(text, add_special_tokens=False).offsets[: WINDOW - 8]
        if len(offsets) >= least_tokens and total < budget:
            chosen.append(text[: offsets[-1][1]])
            total += len(tokenizer.encode(chosen[-1]))
    return chosen, total


def workloads(budget: int) -> dict[str, tuple[list[str], int]]:
    short, long = corpora.texts_of("banking77")[:3000], corpora.texts_of("20newsgroups")[:1000]
    return {"short": sample(short, 1, budget), "long": sample(long, 128, budget)}


def run_torch(model: SentenceTransformer, texts: list[str], batch_size: int) -> tuple[Vectors, float]:
    start = time.perf_counter()
    return np.asarray(model.encode(texts, batch_size=batch_size)), time.perf_counter() - start


def run_onnx(
    session: onnxruntime.InferenceSession, tokenizer: Tokenizer, texts: list[str], batch_size: int
) -> tuple[Vectors, float]:
    start = time.perf_counter()
    sequences = [each.ids for each in tokenizer.encode_batch_fast(texts)]
    order = sorted(range(len(texts)), key=lambda text: len(sequences[text]))
    vectors = np.zeros((len(texts), 384), np.float32)
    for begin in range(0, len(order), batch_size):
        batch = order[begin : begin + batch_size]
        ids = np.zeros((len(batch), len(sequences[batch[-1]])), np.int64)
        for row, text in enumerate(batch):
            ids[row, : len(sequences[text])] = sequences[text]
        mask = ids != 0
        inputs = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
        vectors[batch] = (mask[:, None, :].astype(np.float32) @ session.run(None, inputs)[0])[:, 0]
    return vectors, time.perf_counter() - start


def onnx_engine(precision: str, file: str, threads: int) -> Engine:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, file), options, ["CPUExecutionProvider"])
    return Engine(f"ONNX Runtime, {precision}", partial(run_onnx, session, load_tokenizer()))


def conspect_engine(precision: str, probe: Probe) -> Engine:
    limit: dict[str, float] = {}

    def run(texts: list[str], _batch_size: int) -> tuple[Vectors, float]:
        # The limit too keeps its best round, or a busy moment could put it under the encoder's speed.
        limit.update({key: max(speed, limit.get(key, 0)) for key, speed in probe.ask(limit=True).items()})
        reply = probe.ask(encode=texts)
        return np.array(reply["vectors"], np.float32), reply["seconds"]

    return Engine(f"Conspect, {precision}", run, limit)


def measure(engines: list[Engine], budget: int, rounds: int) -> None:
    loads = workloads(budget)
    speed = {(engine.name, kind): 0.0 for engine in engines for kind in loads}
    vectors = {}
    for kind, (texts, tokens) in loads.items():
        for batch_size in BATCH_SIZES[kind] * rounds:
            for engine in engines:
                time.sleep(0.1)  # the last engine's threads spin for a while
                vectors[engine.name, kind], seconds = engine.run(texts, batch_size)
                speed[engine.name, kind] = max(speed[engine.name, kind], tokens / seconds)

    def row(engine: Engine) -> list[str]:
        name, base = engine.name, engines[0].name
        onnx, limit = name.replace("Conspect", "ONNX Runtime"), max((engine.limit or {"": 0.0}).values())
        cells: list[Callable[[str], str]] = [
            lambda kind: f"{round(speed[name, kind], -2):,.0f}",
            lambda kind: f"{speed[name, kind] / speed[base, kind]:.2f}",
            lambda kind: f"{speed[name, kind] / speed[onnx, kind]:.2f}" if limit else "",
            lambda kind: f"{speed[name, kind] / limit:.0%}" if limit else "",
            lambda kind: f"{cosines(vectors[name, kind], vectors[base, kind]).mean():.4f}",
        ]
        return [name, *(" / ".join(filter(None, map(cell, loads))) for cell in cells)]

    header = ["Short / long texts", "Tokens a second", "Against sentence-transformers", "Against ONNX Runtime"]
    print_table([*header, "Share of the limit", "Mean cosine"], [row(engine) for engine in engines])
    print()
    for kind, (texts, tokens) in loads.items():
        print(f"- {len(texts):,} {kind} texts, of {tokens / len(texts):.0f} tokens on average.")
    for engine in engines:
        if engine.limit:
            own, onednn = (f"{round(engine.limit[key], -2):,.0f}" for key in ("own", "onednn"))
            print(f"- {engine.name}: the products alone allow {own} tokens a second, or {onednn} by oneDNN.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--tokens", type=int, default=shrunk(8000), help="of each kind of text")
    parser.add_argument("--rounds", type=int, default=2, help="at each batch size")
    arguments = parser.parse_args()
    threads = arguments.threads
    torch.set_num_threads(threads)
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    with (
        Probe("encoder_probe", ENGLISH, "fp32", threads) as floats,
        Probe("encoder_probe", ENGLISH, "int8", threads) as bytes_,
    ):
        engines = [
            Engine("sentence-transformers", partial(run_torch, SentenceTransformer(ENGLISH, device="cpu"))),
            onnx_engine("fp32", "onnx/model.onnx", threads),
            onnx_engine("int8", "onnx/model_quantized.onnx", threads),
            conspect_engine("fp32", floats),
            conspect_engine("int8", bytes_),
        ]
        measure(engines, arguments.tokens, arguments.rounds)


if __name__ == "__main__":
    main()
