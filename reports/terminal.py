"""Patent text in a terminal."""

from rich.text import Text


def plain(text: str, limit: int | None = None, style: str = "") -> Text:
    """One line that is neither markup nor a control sequence, cut to about `limit` columns."""
    line = Text("".join(filter(str.isprintable, " ".join(text.split()))), style)
    if limit:
        line.truncate(limit, overflow="ellipsis")
    return line
