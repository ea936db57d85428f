"""A publication as Elasticsearch holds it: the record untouched, beside the forms that are searched and filtered."""

import hashlib
import zlib

import orjson

from esbench.patents.family import family_keys
from esbench.patents.law import earliest_filing
from esbench.patents.publication import TEXT_FIELDS, Publication
from esbench.patents.text import fold, has_cjk, is_alphabetic, script_of
from esbench.store.bulk import Json

BUCKETS = 4096
CJK_FIELDS = ("words", "bigrams", "characters")
_CARD = ("publication_number", "application_number", "family_id", "language")
_CARD_DATES = ("publication_date", "filing_date", "priority_date")


def publication_document(publication: Publication) -> Json:
    record = publication.to_record()
    texts = [fold(text) for name in TEXT_FIELDS if (text := publication.text(name))]
    return {
        "record": record,
        "card": _card(record),
        "bucket": zlib.crc32(publication.id.encode()) % BUCKETS,
        "family": sorted(stored_keys(publication)),
        "applicants": [fold(name) for name in publication.applicants],
        **filter_fields(publication),
        **searched_fields(texts),
    }


def stored_keys(publication: Publication) -> set[str]:
    """The keys by which a publication is looked up and its family is gathered."""
    return family_keys(publication) | (set() if publication.number else {f"FILE:{publication.file_name[-200:]}"})


def searched_fields(texts: list[str]) -> dict[str, list[str]]:
    """Folded texts under the fields that analyse their language. A bilingual text goes to both kinds."""
    cjk = [text for text in texts if has_cjk(text)]
    english = [text for text in texts if text not in cjk or is_alphabetic(text)]
    return ({"english": english} if english else {}) | (dict.fromkeys(CJK_FIELDS, cjk) if cjk else {})


def filter_fields(publication: Publication) -> Json:
    """What passages copy from their publication. `digest` changes exactly when the passages must be written again.

    It is stored, so a change to what goes into it takes a new format version.
    """
    texts = [publication.text(name) for name in TEXT_FIELDS]
    fields = {
        "id": publication.id,
        "country": publication.country,
        "script": script_of(" ".join([text[:1000] for text in texts])),
        "classes": sorted({*publication.ipc, *publication.cpc}),
        "published": publication.publication_date,
        "filed": publication.filing_date,
        "earliest_filed": earliest_filing(publication),
    }
    return fields | {"digest": hashlib.sha256(orjson.dumps([fields, texts])).hexdigest()[:16]}


def from_card(card: str) -> Publication:
    """A publication's numbers and dates without its text: enough to judge its standing and its family, not its `id`."""
    return Publication.from_record(orjson.loads(card))


def _card(record: Json) -> str:
    # A doc value holds at most 32 kB.
    card = {name: record[name][:200] for name in (*_CARD, *_CARD_DATES, "file_name") if record[name]}
    lists = {name: [item[:40] for item in record[name][:100]] for name in ("priority_numbers", "conflicting_dates")}
    return orjson.dumps(card | {name: items for name, items in lists.items() if items}).decode()
