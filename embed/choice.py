"""Which model to use for an index: the one that made its vectors, and never another."""

from esbench.embed.model import DEFAULT_MODEL, Model, prepare
from esbench.errors import StoreError
from esbench.settings import Settings


def model_for(
    index: str, recorded: Model | None, asked: str | None, settings: Settings, *, at_hand: Model | None = None
) -> Model:
    """The `recorded` model, made ready. `asked` is the user's choice, and `ESBENCH_MODEL` says where a copy is."""
    if not recorded:
        return prepare(asked or settings.model or DEFAULT_MODEL, settings.home)
    if at_hand:
        model = at_hand
    elif asked and asked != recorded.name:
        model = prepare(asked, settings.home)
    elif recorded.folder(settings.home).is_dir():
        return recorded
    elif settings.model and settings.model != recorded.name:
        model = prepare(settings.model, settings.home)
    else:
        model = prepare(recorded.name, settings.home, recorded.revision)
    if model.fingerprint != recorded.fingerprint:
        raise StoreError(
            f"The vectors of the index {index} are from {recorded.name}, and {model.name} has other weights or "
            f"settings; use that model, or change it with `esbench reindex --index {index} --model NAME`."
        )
    return model
