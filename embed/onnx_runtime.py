"""The converted model on the CPU. It starts in a second, as it never imports torch."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from esbench.embed.cache import Vectors

FILE = "model.onnx"


def open_session(model: Path | bytes) -> Any:
    # The variable is read when the library loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxRuntime:
    """One text a core at a time: faster on a CPU than padded batches, and a vector never depends on its neighbours."""

    name = "ONNX Runtime in int8 on cpu"

    def __init__(self, folder: Path, tokenizer: Tokenizer, max_tokens: int) -> None:
        self._session = open_session(folder / FILE)
        self._tokenizer = tokenizer
        self._max_tokens = max_tokens
        self._pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None)

    def encode(self, texts: list[str], prompt: str) -> Vectors:
        encodings = self._tokenizer.encode_batch_fast([prompt + text for text in texts])
        vectors = np.concatenate(list(self._pool.map(self._run, (encoding.ids for encoding in encodings))))
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _run(self, ids: list[int]) -> Vectors:
        if len(ids) > self._max_tokens:
            ids = [*ids[: self._max_tokens - 1], ids[-1]]
        vector: Vectors = self._session.run(None, {"input_ids": np.array([ids], dtype=np.int64)})[0]
        return vector
