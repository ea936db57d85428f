"""The claims to search for, from the file that the user has them in."""

from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import Path

from esbench.errors import InputError
from esbench.formats import limits
from esbench.formats.decoding import decode
from esbench.formats.items import Found, Notice, ReadOptions, Rejected
from esbench.formats.reading import is_plain_text, read_bytes
from esbench.patents.merging import merge
from esbench.patents.publication import Publication

MAX_CLAIMS_FILE_BYTES = 100 * limits.MB
MAX_CLAIMS_CHARACTERS = 2_000_000
_DEFAULTS = ReadOptions()
_ITEMS_READ = 200


@dataclass(frozen=True)
class ClaimsFile:
    """`publication` is set when the file was a single patent, whose number and dates are the search's defaults."""

    text: str
    publication: Publication | None = None
    notices: tuple[str, ...] = ()


def read_claims(path: Path, options: ReadOptions = _DEFAULTS) -> ClaimsFile:
    """Read claims from text, DOCX, PDF or any file of one patent. Raises `InputError` if it holds none."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_CLAIMS_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); give a file that holds the claims.") from error
    return read_claims_bytes(data, str(path), options)


def read_claims_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> ClaimsFile:
    """As `read_claims`, for standard input and uploads. `name` is used only in messages."""
    if len(data) > MAX_CLAIMS_FILE_BYTES:
        raise InputError(f"{name} is over {MAX_CLAIMS_FILE_BYTES // limits.MB} MB; give one patent's claims.")
    file = _read(data, name, options) if data.strip() else ClaimsFile("")
    if not file.text:
        raise InputError(f"{name} holds no text; give a file that holds the claims.")
    if len(file.text) > MAX_CLAIMS_CHARACTERS:
        raise InputError(f"{name} has over {MAX_CLAIMS_CHARACTERS:,} characters; give one patent's claims.")
    return file


def _read(data: bytes, name: str, options: ReadOptions) -> ClaimsFile:
    items = list(islice(read_bytes(data, name, options), _ITEMS_READ))
    records = [item.publication for item in items if isinstance(item, Found)]
    if is_plain_text(data) and not any(record.number for record in records):
        decoded = decode(data, options.encoding)
        return ClaimsFile(decoded.text.strip(), notices=(f"{name}: {decoded.note}",) if decoded.note else ())
    causes = [" ".join(filter(None, (item.place, item.cause))) for item in items if isinstance(item, Rejected)]
    if not records:
        raise InputError(f"No claims could be read from {name}. {causes[0] if causes else 'Give another file.'}")
    if len({record.id for record in records}) > 1:
        raise InputError(f"{name} holds several patents; ingest it and name one with --patent.")
    record = reduce(merge, records)
    notices = [item.message for item in items if isinstance(item, Notice)] + causes
    if not record.claims:
        notices.append("No claims were found in it, so its other text is used.")
    text = record.claims or "\n".join(filter(None, (record.title, record.abstract or record.description)))
    is_patent = record.number or record.filing_date
    return ClaimsFile(text, record if is_patent else None, tuple(f"{name}: {notice}" for notice in notices))
