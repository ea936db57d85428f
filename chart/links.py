"""Where the original of a reference, with its drawings, can be read."""

import re
from urllib.parse import quote

from esbench.patents.publication import Publication

_DOI = re.compile(r"10\.\d{4,9}/\S+")


def link_to(publication: Publication) -> str:
    """Espacenet's page for a patent, the DOI's for a paper that is named by one, and otherwise nothing."""
    if number := publication.number:
        field = "ap" if number.is_application else "pn"
        return "https://worldwide.espacenet.com/patent/search?q=" + quote(f"{field}={number.country}{number.serial}")
    doi = _DOI.search(publication.file_name)
    return f"https://doi.org/{quote(doi[0])}" if doi else ""
