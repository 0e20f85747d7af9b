"""T5 and vec2text's loop in PyTorch, on Hugging Face's transformers: the reference for t5.py."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import GenerationConfig, T5Config, T5ForConditionalGeneration

PADDING, END, LONGEST = 0, 1, 128
TABLES = ["shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight"]


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): values for name, values in tensors.items() if name.startswith(prefix)}


def load_t5(config: dict[str, Any], tensors: dict[str, Tensor]) -> Any:
    """Only GTR may lack a decoder."""
    model: Any = T5ForConditionalGeneration(T5Config(**config))
    table = next(tensors[name] for name in TABLES if name in tensors)
    missing = model.load_state_dict(tensors | dict.fromkeys(TABLES, table), strict=False).missing_keys
    assert all(name.startswith("decoder.") and "decoder.final_layer_norm.weight" in missing for name in missing)
    model.generation_config = GenerationConfig(decoder_start_token_id=PADDING, pad_token_id=PADDING, eos_token_id=END)
    return model.eval()


def generate(model: Any, beam: int, longest: int, **inputs: Tensor) -> list[list[int]]:
    """Each output with its starting token, and without what follows its end."""
    outputs = model.generate(**inputs, num_beams=beam, num_return_sequences=beam, max_length=longest).tolist()
    return [ids[: ids.index(END) + 1] if END in ids else ids for ids in outputs]


def describe_t5(model: Any, tokenizer: Tokenizer, text: str, most_tokens: int) -> dict[str, Any]:
    """What tests/neural/t5_probe.cpp prints."""
    ids = torch.tensor([tokenizer.encode(text).ids])
    (greedy,) = generate(model, 1, most_tokens + 1, input_ids=ids)
    return {
        "ids": ids[0].tolist(),
        "greedy": greedy[1:],
        "text": tokenizer.decode(greedy).strip(),
        "beams": [output[1:] for output in generate(model, 4, most_tokens + 1, input_ids=ids)],
        "logits": model(input_ids=ids, decoder_input_ids=torch.tensor([greedy[:-1]])).logits[0].tolist(),
    }


def load_transform(tensors: dict[str, Tensor]) -> nn.Module:
    outputs, inputs = tensors["3.weight"].shape
    layers = nn.Sequential(nn.Linear(inputs, inputs), nn.Identity(), nn.GELU(), nn.Linear(inputs, outputs))
    layers.load_state_dict(tensors)
    return layers


class Vec2Text:
    """Of a folder that holds gtr, hypothesizer and corrector."""

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        training = json.loads((folder / "corrector/config.json").read_text())
        self.window, self.is_full = training["max_seq_length"], training["embedder_model_name"] == "gtr_base_st"
        self.tokenizer = Tokenizer.from_file(str(folder / "gtr/tokenizer.json"))
        self.tokenizer.enable_truncation(self.window)
        self.tokenizer.enable_padding()
        self.gtr = load_t5(config, load_file(folder / "gtr/model.safetensors")).encoder
        self.dense = load_file(folder / "gtr/2_Dense/model.safetensors")["linear.weight"]
        first, second = (load_file(folder / name / "model.safetensors") for name in ("hypothesizer", "corrector"))
        self.hypothesizer, self.corrector = (load_t5(config, under("encoder_decoder.", own)) for own in (first, second))
        self.transforms = [load_transform(under("embedding_transform.", first))]
        self.transforms += [load_transform(under(f"embedding_transform_{number}.", second)) for number in (1, 2, 3)]
        self.width = config["d_model"]
        self.norm = nn.LayerNorm(self.width)
        self.norm.load_state_dict(under("layernorm.", second))

    def embed(self, texts: list[str]) -> Tensor:
        encoded = self.tokenizer.encode_batch(texts)
        mask = torch.tensor([each.attention_mask for each in encoded])
        states = self.gtr(input_ids=torch.tensor([each.ids for each in encoded]), attention_mask=mask).last_hidden_state
        mean: Tensor = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return nn.functional.normalize(mean @ self.dense.T) if self.is_full else mean

    def project(self, number: int, vectors: Tensor) -> Tensor:
        rows: Tensor = self.transforms[number](vectors)
        return rows.reshape(len(vectors), -1, self.width)

    def texts(self, outputs: list[list[int]]) -> list[str]:
        return [text.strip() for text in self.tokenizer.decode_batch(outputs)]

    def correct(self, target: Tensor, live: list[list[int]], beam: int) -> list[list[int]]:
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each) for each in live], batch_first=True)
        have, want = self.embed(self.texts(live)), target.expand(len(live), -1)
        gap = self.corrector.shared(torch.full((len(live), 1), END))
        start = [gap, self.project(1, want), gap, self.project(3, have), gap, self.project(2, want - have), gap]
        inputs = self.norm(torch.cat([*start, self.corrector.shared(ids)], 1))
        mask = torch.cat([torch.ones(len(live), inputs.shape[1] - ids.shape[1]), ids != PADDING], 1)
        return generate(self.corrector, beam, LONGEST, inputs_embeds=inputs, attention_mask=mask.long())

    def invert(self, target: Tensor, steps: int, beam: int) -> dict[str, Any]:
        target = nn.functional.normalize(target[None]) if self.is_full else target[None]
        live = generate(self.hypothesizer, 1, self.window if steps else LONGEST, inputs_embeds=self.project(0, target))
        for _ in range(steps):
            outputs = self.correct(target, live, beam)
            distinct: dict[str, list[int]] = {}
            for text, ids in zip(self.texts(outputs), outputs, strict=True):
                distinct.setdefault(text, ids)
            cosines = {text: float(torch.cosine_similarity(self.embed([text]), target)) for text in distinct}
            live = [distinct[text] for text in sorted(distinct, key=lambda text: -cosines[text])[:beam]]
        (text,) = self.texts(live[:1])
        return {"text": text, "cosine": float(torch.cosine_similarity(self.embed([text]), target))}
