"""The models that `worker.py` times, each loaded once and run on one thread."""

import functools
import importlib
import os
import runpy
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

Runner = Callable[[list[Any]], Any]
SCRATCH = tempfile.TemporaryDirectory()


@functools.cache
def pretrained(kind: str, variable: str) -> Any:
    transformers = importlib.import_module("transformers")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    return getattr(transformers, kind).from_pretrained(os.environ[variable]).eval()


def gpt2() -> Any:
    return pretrained("GPT2LMHeadModel", "TENSOR_GPT2")


def embed(tokens: torch.Tensor) -> torch.Tensor:
    with torch.inference_mode():
        bert = pretrained("BertModel", "TENSOR_MODEL")
        mean = bert(tokens[None]).last_hidden_state[0].mean(0)
        return torch.nn.functional.normalize(mean, dim=0)


def embed_on(runtime: Callable[[str], Runner], tokens: Any) -> Any:
    run = runtime(os.environ["TENSOR_MODEL"] + "/onnx/model.onnx")
    ids = tokens[None]
    mean = run([ids, np.ones_like(ids), np.zeros_like(ids)])[0].mean(0)
    return mean / np.linalg.norm(mean)


@functools.cache
def resnet() -> Any:
    script = Path(__file__).parent / "../models/classifier/tests/resnet_reference.py"
    return runpy.run_path(str(script))["ResNet18"](os.environ["TENSOR_RESNET"]).eval()


@functools.cache
def resnet_file() -> str:
    path = f"{SCRATCH.name}/resnet.onnx"
    torch.onnx.export(resnet(), (torch.zeros(1, 3, 224, 224),), path, dynamo=False)
    return path


@functools.cache
def onnx_runtime(path: str) -> Runner:
    library = importlib.import_module("onnxruntime")
    options = library.SessionOptions()
    options.intra_op_num_threads = 1
    session = library.InferenceSession(path, options, ["CPUExecutionProvider"])
    names = [one.name for one in session.get_inputs()]
    return lambda inputs: session.run(None, dict(zip(names, inputs)))[0]


@functools.cache
def openvino(path: str) -> Runner:
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    core = importlib.import_module("openvino").Core()
    request = core.compile_model(path, "CPU", settings).create_infer_request()
    return lambda inputs: request.infer(inputs)[0]


@functools.cache
def as_bf16(x: torch.Tensor) -> torch.Tensor:
    return x.bfloat16()
