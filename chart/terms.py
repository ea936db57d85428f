"""The terms of a feature, and the keys under which a reference's words are looked up."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

import rjieba
import Stemmer

from esbench.patents.quantities import quantities_in
from esbench.patents.text import fold, has_cjk, script_of, simplified

# For a word, its renderings in the other of Chinese and English.
Translate = Callable[[str], Sequence[str]]

_CJK = r"\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
WORD = re.compile(rf"[^\W_{_CJK}]+")
_WORD_OR_RUN = re.compile(rf"{WORD.pattern}|[{_CJK}]+")
_VARIANT = re.compile(r"[^\x00-\x7f\u4e00-\u9fff]")
# The segmenter would join these to their neighbours.
_CONNECTIVES = re.compile("选自|所述")
_CLAIM_NUMBERS = re.compile(r"(?:claims?|权利要求)\s*\d+(?:\s*(?:[-~,、至或]|to|or)\s*\d+)*", re.IGNORECASE)
_ROOT = 6

_LISTS = tomllib.loads(files("esbench.chart").joinpath("words.toml").read_text("utf-8"))
_JOINING = frozenset(_LISTS["joining"].split())
_ENGLISH = frozenset(_LISTS["english"].split())
UNRELATED: list[str] = _LISTS["unrelated"]


@dataclass(frozen=True)
class Form:
    """One way in which a reference can hold a term: all of `keys` in one passage earn `credit`, at most 1."""

    keys: tuple[str, ...]
    credit: float = 1.0


@dataclass(frozen=True)
class Term:
    """A word of a feature, or two that stand side by side. `weight` is how much it says."""

    text: str
    weight: float
    forms: tuple[Form, ...]
    is_pair: bool = False


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The key of a word in an alphabet; empty if it only joins others."""
    # A stemmer must not be shared between threads, and costs nothing to make.
    return "" if word in _JOINING else str(Stemmer.Stemmer("english", 0).stemWord(word))


def root(key: str) -> str:
    """A looser key, which "conductive" shares with "conductor"."""
    return f"{key[:_ROOT]}*" if len(key) >= _ROOT and key.isalpha() else ""


_GENERAL = frozenset(word if has_cjk(word) else stem(word) for word in _LISTS["general"].split())


def level(text: str) -> str:
    """The text in lower case, plain width and simplified characters, with every character at its own offset."""
    text = _VARIANT.sub(lambda match: unicodedata.normalize("NFKC", match[0]).lower()[:1], text).lower()
    simple = simplified(text) if not text.isascii() and has_cjk(text) else text
    return simple if len(simple) == len(text) else text


def language_of(text: str) -> str:
    """ "zh", "ja", "ko", "en", or "other" for another language in an alphabet."""
    script = script_of(text)
    if script != "latin":
        return {"chinese": "zh", "japanese": "ja", "korean": "ko"}[script]
    words = WORD.findall(text[:3000].lower())
    return "other" if len(words) > 30 and sum(word in _ENGLISH for word in words) < len(words) / 40 else "en"


def terms_of(text: str, translate: Translate | None = None) -> tuple[Term, ...]:
    """What a reference must say to hold this feature. Values with units are left out: they are compared as numbers."""
    for quantity in reversed(quantities_in(text)):
        text = f"{text[: quantity.start]},{text[quantity.end :]}"
    text = level(_CLAIM_NUMBERS.sub(",", re.sub(r"\\[a-zA-Z]+", " ", fold(text))))
    text = _CONNECTIVES.sub(",", text)
    words = [word for word in _words(text) if word[0] not in _JOINING and (len(word[0]) > 1 or has_cjk(word[0]))]
    terms = {_key(word): Term(word, _weight(word), _forms(word, translate)) for word, _, _ in words}
    if not translate:
        for (one, _, end), (other, start, _) in pairwise(words):
            if has_cjk(one) == has_cjk(other) and not text[end:start].strip(" -"):
                key = one + other if has_cjk(one) else f"{stem(one)} {stem(other)}"
                forms = (Form((key,)), Form((_key(one), _key(other)), 0.5))
                terms.setdefault(key, Term(key, min(_weight(one), _weight(other)), forms, is_pair=True))
    return tuple(terms.values())


def form_of(phrase: str, credit: float = 1.0) -> Form:
    """A synonym or a translation as a form."""
    return Form(tuple(filter(None, map(_key, _WORD_OR_RUN.findall(level(phrase))))), credit)


def _key(word: str) -> str:
    return word if has_cjk(word) else stem(word)


def _words(text: str) -> Iterator[tuple[str, int, int]]:
    for match in _WORD_OR_RUN.finditer(text):
        pieces = rjieba.tokenize(match[0]) if has_cjk(match[0]) else [(match[0], 0, len(match[0]))]
        yield from ((word, match.start() + start, match.start() + end) for word, start, end in pieces)


def _weight(word: str) -> float:
    if _key(word) in _GENERAL or word.isdigit():
        return 0.3
    return 0.4 if len(word) == 1 else 1.0


def _forms(word: str, translate: Translate | None) -> tuple[Form, ...]:
    key = _key(word)
    forms = [Form((key,))]
    if translate:
        forms += [form for phrase in translate(word) if (form := form_of(phrase)).keys]
        forms += [Form((loose,), 0.7) for form in forms if len(form.keys) == 1 and (loose := root(form.keys[0]))]
    elif has_cjk(word):
        # Chinese names for one thing tend to share characters: 凸台, 凸包 and 凸起.
        forms += [Form((one + other,), 0.7) for one, other in pairwise(word) if len(word) > 2]
        forms += [Form((character,), 0.35) for character in word if len(word) > 1]
    elif loose := root(key):
        forms.append(Form((loose,), 0.5))
    return tuple(dict.fromkeys(forms))
