"""The model as sentence-transformers runs it: on a GPU, or where it cannot be converted."""

from pathlib import Path

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from esbench.embed.cache import Vectors
from esbench.errors import SetupError


def accelerator() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def load(source: Path, device: str) -> SentenceTransformer:
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    dtype = torch.bfloat16 if device == "cuda" and torch.cuda.is_bf16_supported() else torch.float32
    try:
        model: SentenceTransformer = SentenceTransformer(
            str(source), device=device, local_files_only=True, model_kwargs={"dtype": dtype}
        )
    except Exception as error:  # A damaged or foreign folder fails in any of several libraries.
        cause = str(error).partition("\n")[0][:200]
        raise SetupError(f"The model in {source} cannot be loaded ({cause}); download or copy it again.") from error
    return model


class TorchRuntime:
    def __init__(self, source: Path, device: str) -> None:
        self._model = load(source, device)
        self.name = f"torch on {device}"

    def encode(self, texts: list[str], prompt: str) -> Vectors:
        vectors = self._model.encode(texts, prompt=prompt, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
