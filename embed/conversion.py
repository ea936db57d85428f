"""Convert a sentence-transformers model to 8-bit ONNX, and keep the result only if it agrees with the original."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from esbench.embed import onnx_runtime, torch_runtime
from esbench.embed.model import MIN_COSINE, SAMPLES, Model
from esbench.errors import SetupError

# Attention costs the square of the length, and no passage needs more.
_LONGEST = 512

log = logging.getLogger("esbench")


def convert(source: Path, folder: Path, name: str, revision: str | None, fingerprint: str) -> Model:
    """Write the tokenizer to `folder`, and the quantised model if it passes the check."""
    original = torch_runtime.load(source, "cpu")
    backend = getattr(original.tokenizer, "backend_tokenizer", original.tokenizer)
    if not isinstance(backend, Tokenizer):
        raise SetupError(f"The model {name} has no fast tokenizer, which passages are cut with; choose another.")
    tokenizer = Tokenizer.from_str(backend.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.save(str(folder / "tokenizer.json"))
    prompts = original.prompts
    query_prompt = prompts.get("query") or ""
    document_prompt = prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or ""
    if not query_prompt and not document_prompt and original.default_prompt_name:
        query_prompt = document_prompt = prompts[original.default_prompt_name] or ""
    expected = original.encode(SAMPLES["check"], prompt=query_prompt, normalize_embeddings=True)
    model = Model(
        name=name,
        revision=revision,
        fingerprint=fingerprint,
        dimensions=expected.shape[1],
        max_tokens=int(min(original.max_seq_length or _LONGEST, _LONGEST)),
        query_prompt=query_prompt,
        document_prompt=document_prompt,
    )
    try:
        with _quiet():
            calibration = [tokenizer.encode(text).ids[: model.max_tokens] for text in SAMPLES["calibration"]]
            _export(original, calibration, folder / onnx_runtime.FILE)
        runtime = onnx_runtime.OnnxRuntime(folder, tokenizer, model.max_tokens)
        cosine = (runtime.encode(SAMPLES["check"], query_prompt) * expected).sum(axis=1).min()
        problem = None if cosine >= MIN_COSINE else f"cosine {cosine:.3f} to the original"
    except OSError:
        raise
    except Exception as error:  # Not every architecture can be traced, and each fails in its own way.
        problem = type(error).__name__
    if problem:
        log.warning(
            "The model %s has no faithful 8-bit form (%s), so it will run in torch, more slowly.", name, problem
        )
        for path in folder.glob(f"{onnx_runtime.FILE}*"):
            path.unlink()
    return model


class _OneText(torch.nn.Module):
    """The whole pipeline, pooling included, for one unpadded text."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor) -> Any:
        return self.model({"input_ids": input_ids})["sentence_embedding"]


def _prune(original: SentenceTransformer, ids: torch.Tensor) -> None:
    """If the vector is read from the first token, spare the others the last layer's work after its attention."""
    ends = [module for name, module in original.named_modules() if name.endswith("attention.output")]
    if not ends:
        return
    model = _OneText(original).eval()
    whole = model(ids)
    hook = ends[-1].register_forward_pre_hook(lambda _, given: tuple(each[:, :1] for each in given))
    with suppress(RuntimeError):
        if torch.allclose(model(ids), whole, atol=1e-4):
            return
    hook.remove()


def _export(original: SentenceTransformer, calibration: list[list[int]], target: Path) -> None:
    _prune(original, torch.tensor(calibration[:1]))
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        exported = Path(scratch) / "float.onnx"
        torch.onnx.export(
            _OneText(original).eval(),
            (torch.tensor(calibration[:1]),),
            str(exported),
            input_names=["input_ids"],
            dynamic_axes={"input_ids": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
        graph = onnx.load(exported)
    _smooth(graph, calibration)
    from onnxruntime.quantization import QuantType, quantize_dynamic

    quantize_dynamic(
        graph,
        target,
        op_types_to_quantize=["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Seven-bit weights, since x86 processors without VNNI overflow on eight.
        reduce_range=True,
        use_external_data_format=True,
    )


def _smooth(model: onnx.ModelProto, calibration: list[list[int]]) -> None:
    """Move part of the scale of outlying channels from activations into weights (SmoothQuant, Xiao et al. 2023).

    The product is unchanged, but a few large channels no longer use up the eight bits of all the others.
    """
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    activations = list(dict.fromkeys(node.input[0] for node in products))
    graph.output.extend(helper.make_empty_tensor_value_info(name) for name in activations)
    session = onnx_runtime.open_session(model.SerializeToString())
    del graph.output[1:]
    runs = [session.run(activations, {"input_ids": np.array([ids], dtype=np.int64)}) for ids in calibration]
    for name, *seen in zip(activations, *runs, strict=True):
        peaks = np.abs(np.concatenate([values.reshape(-1, values.shape[-1]) for values in seen])).max(axis=0)
        scale = np.sqrt(np.maximum(peaks, np.median(peaks)))
        graph.initializer.append(numpy_helper.from_array(1 / scale, f"{name}.scale"))
        users = [node for node in products if node.input[0] == name]
        position = list(graph.node).index(users[0])
        for node in users:
            weight = weights[node.input[1]]
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight) * scale[:, None], weight.name))
            node.input[0] = f"{name}.smooth"
        graph.node.insert(position, helper.make_node("Mul", [name, f"{name}.scale"], [f"{name}.smooth"]))


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the exporter's advice: the check against the original is what decides."""
    root = logging.getLogger()
    # With no handler in place, the quantiser's use of the root logger would install one for the whole program.
    handler = logging.NullHandler()
    root.addHandler(handler)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        root.removeHandler(handler)
