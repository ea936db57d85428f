"""The words of a PDF's pages, each with its place on the page."""

import math
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import pypdfium2
from pypdfium2 import raw

from esbench.errors import InputError

MAX_PAGES = 5000

# PDFium may be used by one thread at a time, even on different documents.
_LOCK = threading.Lock()
_RENDERED_PIXELS = 2000
# A hyphen at the end of a line comes from PDFium as U+0002.
_HYPHENS = str.maketrans("\x02\xad\ufffe", "---")
_GARBLED_SHARE = 0.3

_Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Word:
    """Characters with no gap between them, in points from the page's top left. `spaced` says a space came before."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    spaced: bool = True

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(frozen=True)
class Page:
    """`is_picture` says that something is drawn on the page, but little or no text can be had without OCR."""

    number: int
    width: float
    height: float
    words: list[Word]
    is_picture: bool = False


class Document:
    """An open PDF. Close it when done."""

    def __init__(self, stream: IO[bytes]) -> None:
        with _LOCK:
            try:
                self._pdf = pypdfium2.PdfDocument(stream)
            except pypdfium2.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise InputError("The PDF is locked; open it with its password and save a copy.") from error
                raise InputError("The PDF is damaged or cut short; download it again.") from error
            self._count = len(self._pdf)

    def close(self) -> None:
        with _LOCK:
            self._pdf.close()

    def pages(self) -> Iterator[Page]:
        if self._count > MAX_PAGES:
            raise InputError(f"The PDF has over {MAX_PAGES:,} pages; leave out its sequence listing or split it.")
        for index in range(self._count):
            with _LOCK:
                page = self._pdf[index]
                found = _page(page, index + 1)
                page.close()
            yield found

    def picture(self, number: int) -> Any:
        """A page as an array of pixels, about 170 to the inch for A4."""
        with _LOCK:
            page = self._pdf[number - 1]
            bitmap = page.render(scale=_RENDERED_PIXELS / max(page.get_size()))
            pixels = bitmap.to_numpy().copy()
            bitmap.close()
            page.close()
        return pixels


def _page(page: Any, number: int) -> Page:
    text_page = page.get_textpage()
    directions = [_direction(text_page.raw, index) for index in range(text_page.count_chars())]
    # The page is turned as its viewer turns it, or as a reader would to read a table that is printed sideways.
    turns = next((each for each in range(4) if directions.count(each) > max(300, len(directions) / 2)), None)
    if turns is None:
        turns = page.get_rotation() // 90
    x0, y0, x1, y1 = page.get_bbox()
    width, height = (y1 - y0, x1 - x0) if turns % 2 else (x1 - x0, y1 - y0)
    words = list(_words(_characters(text_page.raw, directions, turns, (x0, y0, x1, y1))))
    text = "".join(word.text for word in words)
    # A font with no map to Unicode gives control and private characters.
    if sum(unicodedata.category(each) in ("Cc", "Co", "Cn") for each in text) > _GARBLED_SHARE * len(text):
        return Page(number, width, height, [], is_picture=True)
    # A scan can bear a little real text, such as a download stamp or a running head.
    if sum(len(word.text) for word in words if 0.12 * height < word.middle < 0.88 * height) > 100:
        return Page(number, width, height, words)
    drawn = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    covered = sum(_area(each.get_bounds()) for each in drawn if each.type == raw.FPDF_PAGEOBJ_IMAGE)
    # A page of many paths is text that was turned into outlines.
    is_picture = covered > 0.2 * width * height or len(drawn) > 200 or (covered > 0 and not words)
    return Page(number, width, height, words, is_picture)


def _area(bounds: _Box) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _direction(handle: Any, index: int) -> int | None:
    """The clockwise quarter turns that set a character upright, or None for one on a slant, as in a watermark."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    return round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None


def _words(characters: Iterator[Word]) -> Iterator[Word]:
    word = None
    for character in characters:
        if word and not character.spaced and _follows(word, character):
            right = max(word.right, character.right)
            word = Word(word.text + character.text, word.left, right, word.top, word.bottom, word.spaced)
        else:
            if word:
                yield word
            word = character
    if word:
        yield word


def _follows(word: Word, character: Word) -> bool:
    size = max(word.height, character.height)
    near = word.left <= character.left < word.right + size / 3
    return near and abs(character.middle - word.middle) < size / 2


def _characters(handle: Any, directions: list[int | None], turns: int, bounds: _Box) -> Iterator[Word]:
    """Those that are upright on the turned page, which leaves out the number that runs up a front page's margin."""
    x0, y0, x1, y1 = bounds
    box, spaced, high = raw.FS_RECTF(), True, ""
    for index, direction in enumerate(directions):
        letter = chr(raw.FPDFText_GetUnicode(handle, index) or 0xFFFF).translate(_HYPHENS)
        if letter.isspace():
            spaced = True
        elif "\ud800" <= letter <= "\udbff":
            high = letter
        elif direction == turns:
            if "\udc00" <= letter <= "\udfff":
                letter = (high + letter).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            left, top, right, bottom = box.left - x0, y1 - box.top, box.right - x0, y1 - box.bottom
            for turn in range(turns):
                extent = x1 - x0 if turn % 2 else y1 - y0
                left, top, right, bottom = extent - bottom, left, extent - top, right
            yield Word(letter, left, right, top, bottom, spaced)
            spaced = False
