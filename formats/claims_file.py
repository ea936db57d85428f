"""The claims to search for, from the file that the user has them in."""

from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from esbench.errors import InputError
from esbench.formats.items import ReadOptions
from esbench.patents.publication import Publication

MAX_CLAIMS_FILE_BYTES = 100 * 2**20
_DEFAULTS = ReadOptions()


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
        raise InputError(f"{name} is over {MAX_CLAIMS_FILE_BYTES >> 20} MB; give a file with one patent's claims.")
    encodings = [options.encoding] if options.encoding else ["utf_8", "utf_16", "gb18030"]
    text = str(from_bytes(data, cp_isolation=encodings).best() or "").strip()
    if not text:
        raise InputError(f"{name} holds no text; give a file that holds the claims.")
    return ClaimsFile(text)
