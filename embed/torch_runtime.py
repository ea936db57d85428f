"""The model as sentence-transformers runs it: on a GPU, or where it cannot be converted."""

import threading
from pathlib import Path

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from esbench.embed.cache import Vectors
from esbench.embed.model import MIN_COSINE, SAMPLES
from esbench.errors import SetupError


def accelerator() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def fastest_precision(device: str) -> torch.dtype:
    if device == "cpu":
        return torch.float32
    return (
        torch.bfloat16
        if device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        else torch.float16
    )


def load(source: Path, device: str, dtype: torch.dtype = torch.float32) -> SentenceTransformer:
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model: SentenceTransformer = SentenceTransformer(
            str(source), device=device, local_files_only=True, model_kwargs={"dtype": dtype}
        )
    except Exception as error:  # A damaged or foreign folder fails in any of several libraries.
        cause = str(error).partition("\n")[0][:200]
        raise SetupError(f"The model in {source} cannot be loaded ({cause}); download or copy it again.") from error
    return model


class TorchRuntime:
    """Runs in `dtype` if that agrees with float32 on the samples, as some models overflow in half precision."""

    def __init__(self, source: Path, device: str, dtype: torch.dtype) -> None:
        # The tokenizer is set anew for each batch, and fails if another thread is using it.
        self._lock = threading.Lock()
        self._model = original = load(source, device)
        if dtype != torch.float32:
            expected = self.encode(SAMPLES["check"], "")
            self._model = load(source, device, dtype)
            # Written so that NaN fails too.
            if not (self.encode(SAMPLES["check"], "") * expected).sum(axis=1).min() >= MIN_COSINE:
                self._model, dtype = original, torch.float32
        self.name = f"torch in {str(dtype).removeprefix('torch.')} on {device}"

    def encode(self, texts: list[str], prompt: str) -> Vectors:
        """sentence-transformers puts texts of like length in one batch."""
        with self._lock:
            vectors = self._model.encode(texts, prompt=prompt, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
