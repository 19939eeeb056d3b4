"""`gpt2_reference.py FOLDER OUTPUT PROMPT`: saves GPT-2's tokens and logits, and prints its likeliest text."""

import sys

import tokenizers
import torch
import transformers
from safetensors.torch import save_file

folder, output, prompt = sys.argv[1:]
tokenizer = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
model = transformers.GPT2LMHeadModel.from_pretrained(folder).eval()  # type: ignore[no-untyped-call, unused-ignore]
tokens = torch.tensor([tokenizer.encode(prompt).ids])
with torch.inference_mode():
    save_file({"tokens": tokens[0], "logits": model(tokens).logits[0]}, output)
    text = model.generate(tokens, max_new_tokens=12, do_sample=False, pad_token_id=0)
print(tokenizer.decode(text[0].tolist()))
