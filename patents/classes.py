"""IPC and CPC symbols: one canonical form for the many spellings of each."""

import re
import unicodedata
from functools import lru_cache

_SYMBOL = re.compile(
    r"""
    (?<![A-Z])([A-HY]) \ ? (\d\d) \ ? ([A-Z]) (?![A-Z])
    (?:
        (\d{4})(\d{6})(?!\d)                                    # WIPO's fixed width: H04L0029060000
      | [ \-]* (\d{1,4}) \ * [/:] \ * (\d{1,6}?) (?=\D|$|(?:19|20)\d{6}(?!\d))  # a version date may follow unspaced
      | (?![\d/])                                               # a subclass alone
    )
    """,
    re.VERBOSE | re.ASCII,
)


@lru_cache(2**15)
def parse_classes(text: str) -> tuple[str, ...]:
    """Every IPC or CPC symbol in `text`, once each and in order, spelled as `H04L29/06`.

    Versions, flags and anything else that is no symbol are passed over. A subclass alone stays `H04L`.
    """
    return tuple(dict.fromkeys(map(_canonical, _SYMBOL.finditer(unicodedata.normalize("NFKC", text).upper()))))


def _canonical(match: re.Match[str]) -> str:
    subclass = match[1] + match[2] + match[3]
    if match[4]:
        return f"{subclass}{int(match[4])}/{match[5].rstrip('0').ljust(2, '0')}"
    return f"{subclass}{int(match[6])}/{match[7].ljust(2, '0')}" if match[6] else subclass
