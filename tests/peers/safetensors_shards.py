"""Writes a small BERT into the folder that is named, as transformers shards it.

The same weights go into `whole.safetensors`, to compare with.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

transformers: Any = importlib.import_module("transformers")


def write(folder: Path) -> None:
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=50,
        hidden_size=8,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=10,
    )
    model = transformers.BertModel(config)
    model.save_pretrained(folder, max_shard_size="2KB")
    safetensors.torch.save_file(model.state_dict(), folder / "whole.safetensors")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
