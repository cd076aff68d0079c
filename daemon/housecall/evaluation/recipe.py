"""LLaMA-Factory's settings for training a LoRA adapter on the examples, and for merging it into its base."""

import json
from dataclasses import dataclass

from housecall.errors import HousecallError
from housecall.models.server import CONTEXT_TOKENS, Calling

TRAIN, HELD_OUT = "housecall_train", "housecall_held_out"
# A word of the base's name: LLaMA-Factory's template for it, and how the daemon asks it for calls.
_FAMILIES: dict[str, tuple[str, Calling]] = {
    "qwen3-": ("qwen3", "tools"),
    "qwen2.5-": ("qwen", "tools"),
    "smollm2": ("smollm2", "schema"),
}


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str
    template: str
    calling: Calling

    def training(self) -> str:
        return f"""\
# In this folder: llamafactory-cli train housecall_lora.yaml
{self._model()}
stage: sft
do_train: true
finetuning_type: lora
lora_rank: 16
lora_target: all

dataset_dir: .
dataset: {TRAIN}
eval_dataset: {HELD_OUT}
enable_thinking: false  # as it is served
mask_history: true  # a row's earlier turns are part of the prompt
cutoff_len: {CONTEXT_TOKENS}

output_dir: adapter
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
learning_rate: 1.0e-4
num_train_epochs: 3
lr_scheduler_type: cosine
warmup_steps: 20
eval_strategy: epoch
save_strategy: epoch
report_to: none
"""

    def merging(self) -> str:
        return f"""\
# In this folder, after training: llamafactory-cli export housecall_merge.yaml
{self._model()}
adapter_name_or_path: adapter
export_dir: tuned
"""

    def _model(self) -> str:
        return f"model_name_or_path: {json.dumps(self.base, ensure_ascii=False)}\ntemplate: {self.template}"


def recipe_for(base: str, calling: Calling | None) -> Recipe:
    """`calling` is what the settings insist on."""
    if (family := next((found for word, found in _FAMILIES.items() if word in base.lower()), None)) is None:
        raise HousecallError(
            f"There is no recipe for {base}. Give --base a Hugging Face repository of Qwen3, Qwen2.5 or SmolLM2, "
            "such as Qwen/Qwen3-0.6B. For another family, change the model and template in the recipe afterwards."
        )
    template, usual = family
    if (calling, usual) == ("tools", "schema"):
        raise HousecallError(f'LLaMA-Factory would not show {base} its tools as they are served. Set calling = "auto".')
    return Recipe(base, template, calling or usual)
