"""Patent records from tables."""

import json
from collections.abc import Iterator

import pyarrow.parquet

from esbench.errors import InputError
from esbench.formats.items import Found, Item, ReadOptions, Rejected, Source
from esbench.patents.publication import Publication


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Every row of a table, as a record or as the reason why it is none."""
    if source.stream.peek(4)[:4] == b"PAR1":
        batches = pyarrow.parquet.ParquetFile(source.stream).iter_batches(256)
        records = (record for batch in batches for record in batch.to_pylist())
    else:
        records = (json.loads(line) for line in source.stream if line.strip())
    for number, record in enumerate(records, 1):
        try:
            publication = Publication.from_record(record)
            publication.id  # noqa: B018
        except (InputError, ValueError) as error:
            yield Rejected(source.name, f"row {number}", str(error), record)
        else:
            yield Found(publication, source.name, f"row {number}")
