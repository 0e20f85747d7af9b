"""Tiny sentence-transformers models with seeded random weights, and their forward pass in plain NumPy."""

import json
import math
import struct

import numpy as np

WORDS = [f"w{index}" for index in range(40)] + ["query", ":"]
OPENING, PADDING, CLOSING, UNKNOWN = range(4)
VOCABULARY = ["<s>", "<pad>", "</s>", "<unk>", *WORDS]
# No multiple of a vector's or a tile's size.
WIDTH, HEADS, INNER, LAYERS, POSITIONS = 42, 3, 75, 2, 162
EPSILON = 1e-5


def safetensors(tensors, dtype):
    header, data = {}, b""
    for name, values in tensors.items():
        raw = values.astype({"F32": "<f4", "F16": "<f2"}[dtype]).tobytes()
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def tokenizer(architecture):
    shared = {
        "added_tokens": [{"id": PADDING, "content": "<pad>", "lstrip": False, "rstrip": False, "normalized": False}],
        "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", OPENING], "sep": ["</s>", CLOSING]},
    }
    if architecture == "xlm-roberta":
        pieces = [["▁" + piece if piece[0].isalpha() else piece, -1.0] for piece in VOCABULARY]
        steps = [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁"}]
        return shared | {
            "normalizer": None,
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
            "model": {"type": "Unigram", "unk_id": UNKNOWN, "vocab": pieces},
        }
    return shared | {
        "normalizer": {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "lowercase": False},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "<unk>",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: index for index, piece in enumerate(VOCABULARY)},
        },
    }


def distance_bucket(key_minus_query):
    distance = abs(key_minus_query)
    bucket = distance if distance < 8 else min(15, 8 + int(2 * math.log2(distance / 8)))
    return bucket + 16 * (key_minus_query > 0)


class TinyModel:
    def __init__(self, architecture="bert", pooling="mean_tokens", normalize=False, window=160):
        self.architecture, self.pooling, self.normalize, self.window = architecture, pooling, normalize, window
        mpnet = architecture == "mpnet"
        names = (
            ["attn.q", "attn.k", "attn.v", "attn.o"]
            if mpnet
            else ["self.query", "self.key", "self.value", "output.dense"]
        )
        self.attention = [f"attention.{name}" for name in names]
        self.attention_norm = "attention.LayerNorm" if mpnet else "attention.output.LayerNorm"
        self.tensors = self.random_tensors()

    def random_tensors(self):
        generator, tensors = np.random.default_rng(1), {}

        def add(name, *shape, spread=1.0, centre=0.0):
            # Exact in 16 bits, so that files of either type hold the same model.
            tensors[name] = generator.normal(centre, spread, shape).astype(np.float16).astype(np.float64)

        def add_layer(name, *shape):
            is_norm = len(shape) == 1
            add(f"{name}.weight", *shape, spread=0.15, centre=float(is_norm))
            add(f"{name}.bias", shape[0], spread=0.2)

        add("embeddings.word_embeddings.weight", len(VOCABULARY), WIDTH)
        add("embeddings.position_embeddings.weight", POSITIONS, WIDTH)
        if self.architecture == "mpnet":
            add("encoder.relative_attention_bias.weight", 32, HEADS)
        else:
            add("embeddings.token_type_embeddings.weight", 2, WIDTH)
        add_layer("embeddings.LayerNorm", WIDTH)
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            for name in self.attention:
                add_layer(f"{layer}.{name}", WIDTH, WIDTH)
            add_layer(f"{layer}.{self.attention_norm}", WIDTH)
            add_layer(f"{layer}.intermediate.dense", INNER, WIDTH)
            add_layer(f"{layer}.output.dense", WIDTH, INNER)
            add_layer(f"{layer}.output.LayerNorm", WIDTH)
        return tensors

    def files(self, dtype="F32", prefix=""):
        """The bytes of each of the model's files, by name."""
        modules = {"Transformer": "", "Pooling": "1_Pooling"} | ({"Normalize": "2_Normalize"} if self.normalize else {})
        settings = {
            "config.json": {
                "model_type": self.architecture,
                "vocab_size": len(VOCABULARY),
                "hidden_size": WIDTH,
                "intermediate_size": INNER,
                "num_hidden_layers": LAYERS,
                "num_attention_heads": HEADS,
                "max_position_embeddings": POSITIONS,
                "pad_token_id": PADDING,
                "layer_norm_eps": EPSILON,
                "hidden_act": "gelu",
            },
            "tokenizer.json": tokenizer(self.architecture),
            "modules.json": [
                {"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in modules.items()
            ],
            "1_Pooling/config.json": {"pooling_mode_lasttoken": False, f"pooling_mode_{self.pooling}": True},
            "sentence_bert_config.json": {"max_seq_length": self.window, "do_lower_case": False},
        }
        weights = safetensors({prefix + name: values for name, values in self.tensors.items()}, dtype)
        return {name: json.dumps(value).encode() for name, value in settings.items()} | {"model.safetensors": weights}

    def linear(self, name, states):
        return states @ self.tensors[f"{name}.weight"].T + self.tensors[f"{name}.bias"]

    def norm(self, name, states):
        standard = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + EPSILON)
        return standard * self.tensors[f"{name}.weight"] + self.tensors[f"{name}.bias"]

    def attend(self, layer, states):
        count = len(states)
        queries, keys, values = (
            self.linear(f"{layer}.{name}", states).reshape(count, HEADS, -1).transpose(1, 0, 2)
            for name in self.attention[:3]
        )
        scores = queries @ keys.transpose(0, 2, 1) / math.sqrt(WIDTH / HEADS)
        if self.architecture == "mpnet":
            buckets = np.array([[distance_bucket(key - query) for key in range(count)] for query in range(count)])
            scores += self.tensors["encoder.relative_attention_bias.weight"][buckets].transpose(2, 0, 1)
        mixed = np.exp(scores) / np.exp(scores).sum(2, keepdims=True) @ values
        return self.linear(f"{layer}.{self.attention[3]}", mixed.transpose(1, 0, 2).reshape(count, WIDTH))

    def vector(self, text):
        """Of words of the vocabulary with spaces between, no more than fit the window."""
        ids = np.array([OPENING, *map(VOCABULARY.index, text.split()), CLOSING])
        counted = ids != PADDING
        places = np.arange(len(ids)) if self.architecture == "bert" else np.cumsum(counted) * counted + PADDING
        states = self.tensors["embeddings.word_embeddings.weight"][ids]
        states += self.tensors["embeddings.position_embeddings.weight"][places]
        states += self.tensors.get("embeddings.token_type_embeddings.weight", [0])[0]
        states = self.norm("embeddings.LayerNorm", states)
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            states = self.norm(f"{layer}.{self.attention_norm}", states + self.attend(layer, states))
            inner = self.linear(f"{layer}.intermediate.dense", states)
            inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
            states = self.norm(f"{layer}.output.LayerNorm", states + self.linear(f"{layer}.output.dense", inner))
        pooled = {"mean_tokens": states.mean(0), "cls_token": states[0], "max_tokens": states.max(0)}[self.pooling]
        return pooled / np.linalg.norm(pooled) if self.normalize else pooled
