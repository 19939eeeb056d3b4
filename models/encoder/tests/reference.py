"""Usage: reference.py MODEL OUTPUT SENTENCE...

Saves the tokens and the embedding that PyTorch gives each sentence.
"""

import importlib
import sys
from typing import Any

torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")
safetensors: Any = importlib.import_module("safetensors.torch")


def main(folder: str, output: str, *sentences: str) -> None:
    model = transformers.AutoModel.from_pretrained(folder).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    results: dict[str, Any] = {}
    for i, sentence in enumerate(sentences):
        inputs = tokenizer(
            sentence, truncation=True, max_length=256, return_tensors="pt"
        )
        with torch.inference_mode():
            mean = model(**inputs).last_hidden_state[0].mean(0)
        results[f"{i}.tokens"] = inputs["input_ids"][0]
        results[f"{i}.embedding"] = torch.nn.functional.normalize(mean, dim=0)
    safetensors.save_file(results, output)


main(*sys.argv[1:])
