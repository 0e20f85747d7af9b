"""A tiny T5 with seeded weights, and vec2text's three models in their published layout, made from any T5."""

import json

import numpy as np
from tiny_model import safetensors

WORDS = [f"w{index}" for index in range(21)]
# As in T5, the table has more rows than the tokenizer has tokens.
CONFIG = {"vocab_size": 26, "d_model": 20, "d_kv": 6, "num_heads": 3, "d_ff": 37, "num_layers": 2}
WINDOW, REPEATS = 12, 3


def tokenizer():
    special = ["<pad>", "</s>", "<unk>"]
    flags = {"special": True, "lstrip": False, "rstrip": False, "normalized": False, "single_word": False}
    single = [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "</s>", "type_id": 0}}]
    metaspace = {"type": "Metaspace", "replacement": "▁"}
    closing = {"</s>": {"id": "</s>", "ids": [1], "tokens": ["</s>"]}}
    pieces = [[piece, 0.0] for piece in special] + [[f"▁{word}", -1.0] for word in WORDS]
    return json.dumps(
        {
            "added_tokens": [{"id": index, "content": piece} | flags for index, piece in enumerate(special)],
            "normalizer": None,
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, metaspace]},
            "post_processor": {
                "type": "TemplateProcessing",
                "single": single,
                "pair": single,
                "special_tokens": closing,
            },
            "decoder": metaspace,
            "model": {"type": "Unigram", "unk_id": 2, "vocab": pieces},
        }
    ).encode()


def tensors(seed=1):
    generator, made = np.random.default_rng(seed), {}
    width, heads, inner = CONFIG["d_model"], CONFIG["num_heads"], CONFIG["d_ff"]

    def add(name, *shape, spread=0.4, centre=0.0):
        made[f"{name}.weight"] = generator.normal(centre, spread, shape).astype(np.float32)

    add("shared", CONFIG["vocab_size"], width, spread=1.5)
    # The end is like two tokens that this seed favours, so that outputs have various lengths.
    made["shared.weight"][1] = 0.65 * (made["shared.weight"][3] + made["shared.weight"][13])
    for part, kinds in {"encoder": ["SelfAttention"], "decoder": ["SelfAttention", "EncDecAttention"]}.items():
        add(f"{part}.block.0.layer.0.SelfAttention.relative_attention_bias", 32, heads, spread=2)
        add(f"{part}.final_layer_norm", width, centre=1)
        for block in range(CONFIG["num_layers"]):
            for index, kind in enumerate([*kinds, "DenseReluDense"]):
                layer = f"{part}.block.{block}.layer.{index}"
                inward, outward, size = (
                    (["wi"], "wo", inner) if index == len(kinds) else ("qkv", "o", heads * CONFIG["d_kv"])
                )
                add(f"{layer}.layer_norm", width, spread=0.1, centre=1)
                for name in inward:
                    add(f"{layer}.{kind}.{name}", size, width, spread=0.25)
                add(f"{layer}.{kind}.{outward}", width, size, spread=0.8)
    return made


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def as_floats(named):
    return safetensors(named, "F32")


def write_t5(folder):
    return write(folder, {"tokenizer.json": tokenizer(), "model.safetensors": as_floats(tensors())})


def write_vec2text(folder, space, t5=None, tokenizer_json=None, window=WINDOW, repeats=REPEATS, save=as_floats):
    """Writes gtr, hypothesizer and corrector for the "raw" or "full" space, and returns the options that name them."""
    t5 = t5 or tensors()
    generator = np.random.default_rng(2)
    width, size = t5["shared.weight"].shape[1], float(t5["shared.weight"].std())

    def normal(spread, *shape, centre=0.0):
        return generator.normal(centre, spread, shape).astype(np.float32)

    def transform(name):
        return {
            f"{name}.0.weight": normal(1, width, width),
            f"{name}.0.bias": normal(0.2, width),
            f"{name}.3.weight": normal(1.5 * size / width**0.5, repeats * width, width),
            f"{name}.3.bias": normal(0.1 * size, repeats * width),
        }

    def network(table):
        """Each keeps another of the names that the table of tokens has."""
        return {f"encoder_decoder.{table if name == 'shared.weight' else name}": values for name, values in t5.items()}

    gtr = {name: values for name, values in t5.items() if not name.startswith("decoder.")}
    copy = "embedder.0.auto_model.encoder" if space == "full" else "embedder"
    hypothesizer = network("shared.weight") | transform("embedding_transform")
    hypothesizer[f"{copy}.final_layer_norm.weight"] = t5["encoder.final_layer_norm.weight"]
    corrector = network("lm_head.weight")
    for number in (1, 2, 3):
        corrector |= transform(f"embedding_transform_{number}")
    corrector |= {"layernorm.weight": normal(0.1 * size, width, centre=size), "layernorm.bias": normal(0.1, width)}
    config = {
        "embedder_model_name": "gtr_base_st" if space == "full" else "gtr_base",
        "embedder_model_api": None,
        "max_seq_length": window,
        "num_repeat_tokens": repeats,
    }
    files = {
        "gtr/tokenizer.json": tokenizer_json or tokenizer(),
        "gtr/model.safetensors": save(gtr),
        "gtr/2_Dense/model.safetensors": save({"linear.weight": normal(width**-0.5, width, width)}),
    }
    for name, weights in {"hypothesizer": hypothesizer, "corrector": corrector}.items():
        files |= {f"{name}/config.json": json.dumps(config).encode(), f"{name}/model.safetensors": save(weights)}
    write(folder, files)
    return ["--inverter", "vec2text", *(f"--{name}={folder / name}" for name in ("gtr", "hypothesizer", "corrector"))]
