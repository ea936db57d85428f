"""Users' text in a spreadsheet cell."""

import unicodedata


def inert(text: str) -> str:
    """The text, led by an apostrophe if a spreadsheet would run it as a formula. Pass numbers as numbers instead."""
    # Excel in Chinese and Japanese locales also takes the full-width signs.
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first.startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
