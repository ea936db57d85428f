"""A sentence for the searcher, in both languages that reports are written in."""

from dataclasses import dataclass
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
