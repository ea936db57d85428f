"""The words of a scanned page, by RapidOCR. Its wheel holds the models, so nothing is downloaded or sent."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from esbench.formats.pdf_pages import Page, Word

ADVICE = "install the ocr extra (pip install '.[ocr]' in esbench's folder) to have scans read"


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recognise(page: Page, pixels: Any) -> Page:
    """The page with the words that its picture shows."""
    height, width = pixels.shape[:2]
    scale = max(page.width, page.height) / max(width, height)
    result = _engine()(pixels, return_word_box=True)
    lines = zip(result.txts, result.word_results, strict=False) if getattr(result, "txts", None) else ()
    words = [word for text, pieces in lines for word in _words(text, pieces, scale)]
    return Page(page.number, width * scale, height * scale, words)


def _words(text: str, pieces: Sequence[Any], scale: float) -> Iterator[Word]:
    """A piece is a word, or one character of a line with Chinese in it; only the line's text has the spaces."""
    words: list[Word] = []
    position = 0
    for piece, _, corners in pieces:
        xs, ys = ([corner[axis] * scale for corner in corners] for axis in (0, 1))
        start = text.find(piece, position)
        if words and start == position:
            last = words.pop()
            words.append(Word(last.text + piece, last.left, max(xs), last.top, last.bottom))
        else:
            words.append(Word(piece, min(xs), max(xs), min(ys), max(ys)))
        position = max(position, start + len(piece))
    runs_upward = len(text) > 3 and words and _extent(pieces, 1) > 2 * _extent(pieces, 0)
    return iter(() if runs_upward else words)


def _extent(pieces: Sequence[Any], axis: int) -> float:
    places: list[float] = [corner[axis] for _, _, corners in pieces for corner in corners]
    return max(places) - min(places)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    # The check for upside-down lines turns some upright ones over, and patents are scanned upright.
    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
