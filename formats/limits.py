"""Limits on input, each well above real files, so that a damaged or hostile one is refused quickly."""

MB = 1_000_000

# Characters of text in one record. More could not fit Elasticsearch's request limit of 100 MB.
MAX_RECORD_CHARACTERS = 30_000_000
# One XML or APS document, markup included. A weekly file may hold any number of them.
MAX_DOCUMENT_BYTES = 200 * MB
DOCUMENT_TOO_LARGE = f"The document is over {MAX_DOCUMENT_BYTES // MB} MB; remove its tables or listings."
# Archives within archives; `.tar.gz` counts as two.
MAX_ARCHIVE_DEPTH = 8
# What one archive may unpack to, all levels together: this many times its size, or the floor if that is more.
MAX_EXPANSION_RATIO = 200
EXPANSION_FLOOR_BYTES = 200 * MB
