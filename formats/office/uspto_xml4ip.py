"""Papers of a US application's file wrapper in XML4IP (the ST.96 family): claims, specification or abstract."""

from lxml import etree

from esbench.formats.office.draft import Draft, Reference
from esbench.formats.office.parsing import Element
from esbench.formats.office.text import claim_lines, lines, words

# Page headers and line numbers from OCR, struck-out text, and facts about the paper.
_NOT_TEXT = (
    *("BoundaryData", "BoundaryDataBag", "BoundaryDataReference", "Del", "DeletedText"),
    *("DocumentCode", "DocumentHeaderDetails", "DocumentMetadata", "MailRoomDate", "DocumentCreateDateText"),
    *("ClaimNumber", "ClaimTypeCategory", "ClaimStatusCategory", "ClaimStatement"),
)


def read(root: Element) -> Draft:
    """A paper has no publication date, and the day it reached the mail room need not be the filing date."""
    number = words(next(root.iter("ApplicationNumber", "ApplicationNumberText"), None))
    is_abstract = root.tag == "AbstractDocument" or words(root.find(".//DocumentCode")) == "ABST"
    draft = Draft(application=Reference("US", number), title=words(root.find(".//InventionTitle")), language="en")
    for claim in root.iter("Claim"):
        claim.set("num", words(claim.find("ClaimNumber")))
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    if root.tag == "ClaimsDocument":
        draft.claims = claim_lines(root, "Claim")
    elif is_abstract:
        draft.abstract = lines(root)
    else:
        draft.description = lines(root)
    return draft
