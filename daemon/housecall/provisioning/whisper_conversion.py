"""Whisper's weights from Hugging Face into CTranslate2's int8 form, without torch."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from housecall.errors import HousecallError

SOURCE_FILES = ["model.safetensors", "config.json", "generation_config.json", "tokenizer.json"]


def convert(source: Path, target: Path) -> None:
    """`target` appears whole or not at all."""
    from safetensors import SafetensorError

    if missing := [name for name in SOURCE_FILES if not (source / name).is_file()]:
        raise HousecallError(f"{source} is not a whole Whisper model: it lacks {', '.join(missing)}.")
    try:
        spec = _read(source)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise HousecallError(f"The Whisper model in {source} is damaged ({error}). Fetch it again.") from error
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".converting-") as scratch:
            converted = Path(scratch) / "model"
            converted.mkdir()
            spec.save(str(converted))
            if (target / "model.bin").is_file():
                shutil.rmtree(target)
            converted.replace(target)
    except OSError as error:
        raise HousecallError(f"The Whisper model could not be written to {target}: {error.strerror}.") from error


def _read(source: Path) -> Any:
    from ctranslate2.specs import WhisperSpec

    config, generation, tokenizer = (json.loads((source / name).read_bytes()) for name in SOURCE_FILES[1:])
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights = _Weights(source / "model.safetensors")
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(_tokens(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.validate()
    spec.optimize("int8")
    return spec


def _tokens(tokenizer: dict[str, Any], size: int) -> list[str]:
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    by_id |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    # Older tokenizers leave out the timestamps, which come last.
    return [by_id.get(number, f"<|{(number - len(by_id)) * 0.02:.2f}|>") for number in range(size)]


class _Weights:
    def __init__(self, file: Path) -> None:
        from safetensors.numpy import load_file

        self._tensors = load_file(file)

    def __getitem__(self, name: str) -> Any:
        return self._tensors[f"model.{name}"].astype("float32", copy=False)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are joined into one. Whisper's keys have no bias."""
        import numpy as np

        weights = [self[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                np.zeros(len(weight), "float32") if name.endswith("k_proj") else self[f"{name}.bias"]
                for name, weight in zip(names, weights, strict=True)
            ]
        )


def _fill_encoder(spec: Any, weights: _Weights) -> None:
    weights.linear(spec.conv1, "encoder.conv1")
    weights.linear(spec.conv2, "encoder.conv2")
    _fill_stack(spec, weights, "encoder")


def _fill_decoder(spec: Any, weights: _Weights) -> None:
    spec.embeddings.weight = spec.projection.weight = weights["decoder.embed_tokens.weight"]
    _fill_stack(spec, weights, "decoder")
    for number, layer in enumerate(spec.layer):
        name = f"decoder.layers.{number}.encoder_attn"
        weights.norm(layer.attention.layer_norm, f"{name}_layer_norm")
        weights.linear(layer.attention.linear[0], f"{name}.q_proj")
        weights.linear(layer.attention.linear[1], f"{name}.k_proj", f"{name}.v_proj")
        weights.linear(layer.attention.linear[2], f"{name}.out_proj")


def _fill_stack(spec: Any, weights: _Weights, stack: str) -> None:
    spec.position_encodings.encodings = weights[f"{stack}.embed_positions.weight"]
    weights.norm(spec.layer_norm, f"{stack}.layer_norm")
    for number, layer in enumerate(spec.layer):
        name = f"{stack}.layers.{number}"
        weights.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        weights.linear(layer.self_attention.linear[0], *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        weights.linear(layer.self_attention.linear[1], f"{name}.self_attn.out_proj")
        weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        weights.linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.linear(layer.ffn.linear_1, f"{name}.fc2")
