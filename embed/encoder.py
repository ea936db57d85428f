"""Texts to unit vectors, through the cache."""

import logging
import platform
import shutil
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tokenizers import Tokenizer

from esbench.embed import onnx_runtime
from esbench.embed.cache import VectorCache, Vectors
from esbench.embed.model import Model, source_of
from esbench.patents.passages import split_text
from esbench.patents.text import fold

if TYPE_CHECKING:
    from esbench.embed.torch_runtime import TorchRuntime

# Room for the special tokens, and for a piece that tokenises a little differently once it is cut out.
_MARGIN = 12


class Encoder:
    """A prepared model. It loads only when the cache lacks a vector.

    With `bulk`, a GPU is used if there is one; a few queries are done on the CPU before torch could even be imported.
    """

    def __init__(self, model: Model, home: Path, *, bulk: bool = False) -> None:
        self.model = model
        self._home = home
        self._folder = model.folder(home)
        self._bulk = bulk
        self._cache = VectorCache(home / "cache" / "vectors-1.sqlite")
        self._loading = threading.Lock()

    @cached_property
    def max_tokens(self) -> int:
        """The longest text that the model reads whole."""
        prompts = (self.model.query_prompt, self.model.document_prompt)
        return self.model.max_tokens - _MARGIN - max(len(self.token_ends(prompt)) for prompt in prompts)

    def token_ends(self, text: str) -> list[int]:
        # encode_batch lets other threads run meanwhile, and encode does not.
        return [end for _, end in self._tokenizer.encode_batch([text], add_special_tokens=False)[0].offsets]

    def pieces(self, text: str) -> list[str]:
        """A text of any length, folded and cut into pieces that the model reads whole."""
        text = fold(text)
        return [text[start:end] for start, end in split_text(text, self.token_ends(text), self.max_tokens)]

    def encode_queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.model.query_prompt)

    def encode_documents(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.model.document_prompt)

    def _encode(self, texts: Sequence[str], prompt: str) -> Vectors:
        scope = f"{self.model.fingerprint}\0{prompt}"
        vectors = self._cache.get(scope, [fold(text) for text in texts], lambda new: self.runtime.encode(new, prompt))
        return vectors.reshape(len(texts), self.model.dimensions)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    @property
    def runtime(self) -> "onnx_runtime.OnnxRuntime | TorchRuntime":
        # From Python 3.12, cached_property lets two threads each load a copy.
        with self._loading:
            return self._runtime

    @cached_property
    def _runtime(self) -> "onnx_runtime.OnnxRuntime | TorchRuntime":
        runtime = self._load()
        if self._bulk:
            logging.getLogger("esbench").info("Embedding with %s.", runtime.name)
        return runtime

    def _load(self) -> "onnx_runtime.OnnxRuntime | TorchRuntime":
        converted = (self._folder / onnx_runtime.FILE).exists()
        may_have_gpu = shutil.which("nvidia-smi") or (platform.system(), platform.machine()) == ("Darwin", "arm64")
        if not converted or (self._bulk and may_have_gpu):
            from esbench.embed import torch_runtime

            if (device := torch_runtime.accelerator()) or not converted:
                source, device = source_of(self.model, self._home), device or "cpu"
                return torch_runtime.TorchRuntime(source, device, torch_runtime.fastest_precision(device))
        return onnx_runtime.OnnxRuntime(self._folder, self._tokenizer, self.model.max_tokens)
