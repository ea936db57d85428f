"""A PDF of a patent, of several bound together, or of claims or any other text."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby, takewhile
from pathlib import PurePath

from esbench.errors import InputError
from esbench.formats import ocr
from esbench.formats.items import Found, Item, Notice, ReadOptions, Rejected, Source
from esbench.formats.pdf_fields import Fields, fields_of, is_front_page, office_of
from esbench.formats.pdf_front_page import bibliography
from esbench.formats.pdf_lines import Line, columns_of
from esbench.formats.pdf_margins import Sheet, sheets_of
from esbench.formats.pdf_pages import Document, Page
from esbench.formats.pdf_paragraphs import Joiner, paragraphs_of
from esbench.formats.sections import divide, heading_kind
from esbench.patents.claims import count_claims, format_claim_numbers
from esbench.patents.publication import Publication

_FIGURE = re.compile(r"(?:fig(?:ure|ur)?\.?|图|図|도면?) ?\d+[a-z]?", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\((?:5[1268]|6[03]|7[24]|8[14])\) ?[A-Z\u4e00-\u9fff]|Published:|Declarations under Rule")

_log = logging.getLogger("esbench")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """A record for each front page. Text with no front page is kept under the file's name."""
    with closing(Document(source.stream)) as document:
        pages = list(document.pages())
        scans = _scans(pages)
        if ocr.is_installed():
            for number in scans:
                _log.info("Reading page %d of %d of %s by OCR", number, len(pages), source.name)
                pages[number - 1] = ocr.recognise(pages[number - 1], document.picture(number))
        elif scans and all(page.is_picture or not page.words for page in pages):
            raise InputError(f"The PDF is a scan with no text in it; {ocr.ADVICE}.")
    if not any(page.words for page in pages):
        raise InputError("The PDF holds no text; give a file with the patent's text.")
    if scans:
        place = f"page{'s' * (len(scans) > 1)} {format_claim_numbers(scans)}"
        if ocr.is_installed():
            yield Notice(source.name, f"OCR read {place}; check numbers, dates and quotations against the page.")
        else:
            yield Rejected(source.name, place, f"There is only a picture there, which was not read; {ocr.ADVICE}.")
    documents = _documents(pages)
    for own, fields in documents:
        if not fields and len(own) == 1 < len(documents):
            yield Notice(source.name, "Page 1 stands before the front page, and was left out as a cover sheet.")
        else:
            yield from _record(own, fields, source.name, f"page {own[0].number}" if len(documents) > 1 else "")


def _scans(pages: Sequence[Page]) -> list[int]:
    """The pages that need OCR: pictures, other than those that an office's typeset text shows to be drawings."""
    numbers = []
    european, after_claims = bool(pages) and office_of(pages[0]) == "EP", False
    for sheet in sheets_of(pages) if any(page.is_picture for page in pages) else ():
        if sheet.page.is_picture and not sheet.is_drawing and not (after_claims and sheet.margins):
            numbers.append(sheet.page.number)
        after_claims |= european and any(w.text in ("Claims", "Patentansprüche", "Revendications") for w in sheet.words)
    return numbers


def _documents(pages: Sequence[Page]) -> list[tuple[list[Page], Fields]]:
    """Each document's pages, with the fields of its front page if it has one."""
    documents: list[tuple[list[Page], Fields]] = []
    for page in pages:
        fields = fields_of(page) if page.number <= 2 or office_of(page) else {}
        if is_front_page(page, fields):
            documents.append(([], fields))
        elif not documents:
            documents.append(([], {}))
        documents[-1][0].append(page)
    return documents


def _record(pages: list[Page], fields: Fields, name: str, place: str) -> Iterator[Item]:
    body = [(sheet, columns_of(sheet.words, sheet.page.width)) for sheet in sheets_of(pages[1:] if fields else pages)]
    joiner = Joiner(line for _, columns in body for column in columns for line in column)
    if fields:
        for sheet, _ in list(takewhile(lambda each: _continues_front_page(*each), body)):
            del body[0]
            for code, lines in fields_of(replace(sheet.page, words=sheet.words)).items():
                fields.setdefault(code, []).extend(lines)
    body = [(sheet, columns) for sheet, columns in body if not sheet.is_drawing and not _is_figures(columns)]
    paragraphs = []
    for part, own in groupby(body, key=lambda each: each[0].part):
        paragraphs += [part] if part else []
        paragraphs += paragraphs_of([column for _, columns in own for column in columns], joiner)
    text = divide(paragraphs, is_patent=bool(fields))
    record = text
    if fields:
        front = bibliography(pages[0], fields, joiner)
        record = replace(front, claims=text.claims, description=text.description, language=text.language)
        record = replace(record, abstract=front.abstract or text.abstract)
        yield from (Notice(name, f"{record.label or 'The patent'}: {doubt}") for doubt in _doubts(record, fields))
    elif not (text.claims or text.description):
        yield Rejected(name, place, "The PDF holds only drawings and page numbers; give a file with the text.")
        return
    yield Found(record if record.label else replace(record, file_name=PurePath(name).name), name, place)


def _continues_front_page(sheet: Sheet, columns: list[list[Line]]) -> bool:
    texts = [line.text for column in columns for line in column]
    if sheet.part or any(heading_kind(text) in ("description", "subheading", "claims") for text in texts):
        return False
    return bool(re.search(r"US.*\n?Page\d", sheet.margins)) or any(map(_FRONT_MATTER.match, texts))


def _is_figures(columns: list[list[Line]]) -> bool:
    """A sheet of drawings has a figure's name on a line of its own, and no sentence or claim."""
    texts = [line.text for column in columns for line in column]
    sentences = (text for text in texts if len(text) > 15 and text.endswith((".", "。", ";", "；")))
    return any(map(_FIGURE.fullmatch, texts)) and not any(sentences)


def _doubts(record: Publication, fields: Fields) -> Iterator[str]:
    needed = {"publication number": record.publication_number, "publication date": record.publication_date}
    needed |= {"filing date": record.filing_date, "claims": record.claims}
    if missing := [name for name, found in needed.items() if not found]:
        yield f"its {' and '.join(missing)} could not be read; check the PDF."
    stated = re.search(r"(\d+) Claims?,", " ".join(line.text for line in fields.get("00", [])))
    if stated and record.claims and int(stated[1]) != (count := count_claims(record.claims)):
        yield f"its front page counts {stated[1]} claims, but {count} were read; check them against the PDF."
