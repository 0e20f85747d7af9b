"""Compares Conspect's token ids with those of Hugging Face's `tokenizers`, and its vectors with sentence-transformers'.

Prints a Markdown table, and fails if an id differs or a cosine in 32-bit floats is under 0.9999. With --record it
rewrites tests/embed/reference.json instead. bench/requirements.txt lists what it needs.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

import corpora
import numpy as np
from awkward_texts import AWKWARD_TEXTS
from common import DATA, ENGLISH, MULTILINGUAL, ROOT, SHRINK, print_table
from huggingface_hub import hf_hub_download
from probe import Probe
from scores import cosines
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

E5 = "intfloat/e5-small-v2"
MODELS = [ENGLISH, MULTILINGUAL, "sentence-transformers/all-mpnet-base-v2", E5, "FacebookAI/xlm-roberta-base"]
LEAST_COSINE = 0.9999


def real_texts(each: int) -> list[str]:
    sets = [
        corpora.example_texts(),
        *(corpora.texts_of(path.parent.name) for path in sorted(DATA.glob("themes/*/documents.jsonl"))),
    ]
    return [text for texts in sets for text in random.Random(1).sample(texts, min(each, len(texts)))]


def code_point_texts() -> list[str]:
    """Every code point: alone, inside a word, and before an accent."""
    characters = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
    uses = [f"{character} a{character}b {character}\u0301" for character in characters]
    return [f"x {' '.join(uses[begin : begin + 16])} x" for begin in range(0, len(uses), 16)]


def jumbled_texts(count: int) -> list[str]:
    """Scraps of the awkward texts, joined at random."""
    generator, whole = random.Random(1), "".join(text[:80] for text in AWKWARD_TEXTS)
    scraps = [whole[begin : begin + size] for begin in range(len(whole)) for size in (1, 1, 2, 7)]
    return ["x" + "".join(generator.choices(scraps, k=12)) + "x" for _ in range(count)]


def reference_tokenizer(model: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def reference_ids(model: str, texts: list[str]) -> list[list[int]]:
    return [each.ids for each in reference_tokenizer(model).encode_batch_fast(texts, add_special_tokens=False)]


def count_different_ids(model: str, texts: list[str]) -> int:
    with Probe("encoder_probe", model, "fp32", 1) as probe:
        ours = probe.ask(tokenize=texts)["ids"]
    different = [text for text, a, b in zip(texts, ours, reference_ids(model, texts), strict=True) if a != b]
    for text in different[:10]:
        print(f"{model} differs on {text[:200]!a}", file=sys.stderr)
    return len(different)


def compare_vectors(
    model: str, reference: SentenceTransformer, texts: list[str], prefix: str
) -> tuple[int, float, float]:
    """How many texts fit the window, their least cosine in fp32, and their mean cosine in int8."""
    texts = [text for text in texts if len(reference.tokenizer(prefix + text).input_ids) <= reference.max_seq_length]
    expected = np.asarray(reference.encode(texts, prompt=prefix, batch_size=4))
    with Probe("encoder_probe", model, "fp32", 2) as floats, Probe("encoder_probe", model, "int8", 2) as bytes_:
        fp32, int8 = (cosines(np.array(probe.ask(encode=texts)["vectors"]), expected) for probe in (floats, bytes_))
    if fp32.min() < LEAST_COSINE:
        print(f"{model} differs most on {texts[fp32.argmin()][:200]!a}", file=sys.stderr)
    return len(texts), float(fp32.min()), float(int8.mean())


def save_with_pooling(mode: str, folder: Path) -> None:
    SentenceTransformer(ENGLISH, device="cpu").save(str(folder))
    settings = {"word_embedding_dimension": 384, "pooling_mode": mode}
    (folder / "1_Pooling/config.json").write_text(json.dumps(settings))


def compare(models: list[str]) -> bool:
    for_ids = AWKWARD_TEXTS + (real_texts(300) + jumbled_texts(20_000) + code_point_texts())[::SHRINK]
    for_vectors = AWKWARD_TEXTS + real_texts(3)[::SHRINK]
    rows, passed = [], True

    def add_row(label: str, model: str, different: int | None) -> None:
        nonlocal passed
        reference = SentenceTransformer(model, device="cpu")
        count, least, mean = compare_vectors(model, reference, for_vectors, "query: " if model == E5 else "")
        ids = "" if different is None else f"{different:,} of {len(for_ids):,}"
        rows.append([label, ids, str(count), f"{least:.7f}", f"{mean:.4f}"])
        passed = passed and not different and least >= LEAST_COSINE

    for model in models:
        add_row(model, model, count_different_ids(model, for_ids))
    for mode in ("cls", "max") if ENGLISH in models else ():
        with tempfile.TemporaryDirectory() as folder:
            save_with_pooling(mode, Path(folder))
            add_row(f"{ENGLISH}, {mode} pooling", folder, None)
    print_table(["Model", "Texts whose ids differ", "Texts embedded", "Least cosine, fp32", "Mean cosine, int8"], rows)
    return passed


def record() -> None:
    cases = []
    for model in (ENGLISH, MULTILINGUAL):
        vectors = np.asarray(SentenceTransformer(model, device="cpu").encode(AWKWARD_TEXTS))
        for text, ids, vector in zip(AWKWARD_TEXTS, reference_ids(model, AWKWARD_TEXTS), vectors, strict=True):
            start = [round(float(value), 5) for value in vector[:8]]
            cases.append(json.dumps({"model": model, "text": text, "ids": ids, "vector_start": start}))
    (ROOT / "tests/embed/reference.json").write_text("[\n" + ",\n".join(cases) + "\n]\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    if arguments.record:
        record()
        return 0
    return 0 if compare(arguments.models) else 1


if __name__ == "__main__":
    sys.exit(main())
