"""An embedding model: what identifies it, and getting it ready once under the home folder."""

import hashlib
import json
import logging
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from esbench.errors import SetupError

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
# A faster form of a model is used only if it is this near to float32 on each of the samples.
MIN_COSINE = 0.99
SAMPLES = json.loads(files("esbench.embed").joinpath("samples.json").read_text("utf-8"))
# The files beside the weights that change the vectors: prompts, pooling, length and tokens.
_SETTINGS = ("config*.json", "modules.json", "sentence_bert_config.json", "tokenizer*.json", "[0-9]*_*/config.json")
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "*.onnx", "*.h5", "*.msgpack", "*.ot"]

log = logging.getLogger("esbench")


@dataclass(frozen=True)
class Model:
    """What an index records of its model. `fingerprint` hashes its weights and settings, wherever they are kept."""

    name: str
    revision: str | None
    fingerprint: str
    dimensions: int
    max_tokens: int
    query_prompt: str
    document_prompt: str

    def folder(self, home: Path) -> Path:
        """Where the tokenizer and the quantised copy are kept."""
        return home / "models" / self.fingerprint


def prepare(name: str, home: Path, revision: str | None = None) -> Model:
    """Fetch a sentence-transformers model by name or folder if need be, and convert it for this machine."""
    source, revision = locate(name, revision)
    if revision is None:
        name = str(source)
    fingerprint = _fingerprint(source)
    folder = home / "models" / fingerprint
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            from esbench.embed.conversion import convert

            log.info("Preparing the model %s for this machine, once (under a minute).", name)
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            (draft / "model.json").write_text(json.dumps(asdict(convert(source, draft, name, revision, fingerprint))))
            draft.rename(folder)
    return Model(**json.loads((folder / "model.json").read_text()) | {"name": name, "revision": revision})


def locate(name: str, revision: str | None) -> tuple[Path, str | None]:
    """The model's files, and their commit if they are from the hub. The hub is asked only for what is not here."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve(), None
    from huggingface_hub import snapshot_download

    for local_only in (True, False):
        if not local_only:
            log.info("Downloading the model %s.", name)
        try:
            snapshot = Path(
                snapshot_download(name, revision=revision, local_files_only=local_only, ignore_patterns=_OTHER_RUNTIMES)
            )
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            cause = type(error).__name__
        else:
            if _weights(snapshot):
                return snapshot, snapshot.name
            cause = "it has no weights"
    raise SetupError(
        f"The model {name} is not on this machine and cannot be downloaded ({cause}); check the name, set HF_ENDPOINT "
        "to a mirror or ESBENCH_MODEL to a copy of its folder, or go on without it (--no-vectors, --mode bm25)."
    )


def source_of(model: Model, home: Path) -> Path:
    """The files of a prepared model: where it was prepared from, or under its own name, if they are unchanged."""
    prepared = Model(**json.loads((model.folder(home) / "model.json").read_text()))
    for each in dict.fromkeys([prepared, model]):
        with suppress(SetupError):
            if _fingerprint(source := locate(each.name, each.revision)[0]) == model.fingerprint:
                return source
    raise SetupError(
        f"The model {model.name} has changed or gone since it made this index's vectors; name a copy of it with "
        "--model, or change to another with `esbench reindex --model NAME`."
    )


def on_this_machine(name: str) -> Path | None:
    """The folder of a model that needs no download."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    folder = Path(name).expanduser()
    with suppress(HFValidationError):
        if not folder.is_dir() and isinstance(file := try_to_load_from_cache(name, "config.json"), str):
            folder = Path(file).parent
    return folder if _weights(folder) else None


def _weights(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.safetensors")) or sorted(folder.rglob("pytorch_model*.bin"))


def _fingerprint(folder: Path) -> str:
    if not (weights := _weights(folder)):
        raise SetupError(f"{folder} holds no model weights; name the folder of a sentence-transformers model.")
    digest = hashlib.sha256()
    for path in weights + [path for pattern in _SETTINGS for path in sorted(folder.glob(pattern))]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
