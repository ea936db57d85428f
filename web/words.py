"""The workbench's own words, in both languages."""

from esbench.errors import InputError
from esbench.patents.message import Language, Message, catalogue

say = catalogue("esbench.web", "words.toml")
# The notes of a search name the command's options. Here they name the page's controls.
_CONTROLS = {"--undated": "undated", "--before": "filing_date"}


class Refusal(InputError):
    """Input that cannot be used, with its reason in both languages."""

    def __init__(self, key: str, **values: object) -> None:
        self.message = say(key, **values)
        super().__init__(self.message.en)


def on_page(note: Message, language: Language) -> str:
    text = note.text(language)
    for option, key in _CONTROLS.items():
        text = text.replace(option, f"“{say(key).text(language)}”")
    return text
