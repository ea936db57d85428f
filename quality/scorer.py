"""A trained scorer, a model a field, and its folder. It is saved as JSON alone, so opening one runs no code."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from esbench.errors import InputError
from esbench.quality.field_model import FieldModel
from esbench.quality.indicators import IndicatorModels
from esbench.quality.own_text import TextModel
from esbench.quality.paper_networks import PaperNetworks
from esbench.quality.vectors import WordVectors
from esbench.quality.wmd import Scale

FORMAT_VERSION = 1
FILE = "scorer.json"
_SETTINGS = ("glossary", "threshold", "seed", "consistency_ratio", "trained_on")


@dataclass(frozen=True)
class Scorer:
    """`trained_on` holds the families of the training patents, which no evaluation may count."""

    fields: Mapping[str, FieldModel]
    glossary: list[str]
    threshold: float
    seed: int
    consistency_ratio: float
    trained_on: list[str]

    def save(self, folder: Path) -> None:
        record = {"format_version": FORMAT_VERSION, **{name: getattr(self, name) for name in _SETTINGS}}
        record["fields"] = {name: _field_record(model) for name, model in self.fields.items()}
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{FILE}.partial"
        draft.write_text(json.dumps(record), "utf-8")
        draft.replace(folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} holds no scorer; make one with `esbench quality train`.")
        try:
            record = json.loads((folder / FILE).read_bytes())
            if record["format_version"] > FORMAT_VERSION:
                raise InputError(f"The scorer in {folder} is from a later esbench; upgrade esbench.")
            fields = {name: _field(each) for name, each in record["fields"].items()}
            return cls(fields, **{name: record[name] for name in _SETTINGS})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"The scorer in {folder} is damaged; copy or train it again.") from error


def _field_record(model: FieldModel) -> dict[str, Any]:
    return vars(model) | {
        "vectors": {
            "words": model.vectors.words,
            "float32": base64.b64encode(model.vectors.matrix.astype("<f4").tobytes()).decode(),
        },
        "scale": model.scale.unrelated,
        "networks": model.networks.to_record(),
        "shuffled": model.shuffled.to_record(),
        "own_text": vars(model.own_text),
        "indicators": model.indicators and model.indicators.to_record(),
    }


def _field(record: dict[str, Any]) -> FieldModel:
    words = record["vectors"]["words"]
    matrix = np.frombuffer(base64.b64decode(record["vectors"]["float32"]), "<f4").reshape(len(words), -1)
    return FieldModel(
        WordVectors(words, matrix),
        Scale(record["scale"]),
        PaperNetworks.from_record(record["networks"]),
        PaperNetworks.from_record(record["shuffled"]),
        record["median"],
        TextModel(**record["own_text"]),
        record["indicators"] and IndicatorModels.from_record(record["indicators"]),
        record["patents"],
        record["with_papers"],
    )
