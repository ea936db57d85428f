"""A sentence for the searcher, in both languages that reports are written in."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Message:
    en: str
    zh: str

    def __str__(self) -> str:
        return self.en

    def text(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


def catalogue(package: str, file: str) -> Callable[..., Message]:
    """A function from a key and its values to a message, over a TOML file of `key = [English, Chinese]`."""
    templates = tomllib.loads(files(package).joinpath(file).read_text("utf-8"))

    def say(key: str, /, **values: object) -> Message:
        return Message(*(template.format(**values) for template in templates[key]))

    return say
