"""A feature's values against those of a passage."""

import re
from collections.abc import Sequence

from esbench.chart.results import Span, ValueCheck
from esbench.chart.terms import WORD, level, stem
from esbench.patents.quantities import Quantity, quantities_in

_CONTEXT = 40
_CLAUSE_BREAK = re.compile(r"[，；;。、]|[,.]\s")
_HAN_PAIR = re.compile(r"(?=([\u3400-\u9fff]{2}))")
_NEARNESS = {"inside": 2, "overlaps": 1, "outside": 0}


def check_values(feature: str, claimed: Sequence[Quantity], passage: str) -> tuple[tuple[ValueCheck, ...], list[Span]]:
    """A check for each claimed value, and where the passage has the values that they were compared with.

    Of several values in the same unit, the one whose clause shares most words with the claimed one's is taken, so that
    a height is not answered by a width. A value whose clause better fits another claimed value is left to that one.
    """
    found = quantities_in(passage) if claimed else []
    likeness = {
        (wanted, each): len(_context(feature, wanted) & _context(passage, each))
        for wanted in claimed
        for each in found
        if each.is_comparable(wanted)
    }
    checks, spans = [], []
    for wanted in claimed:
        words = feature[wanted.start : wanted.end]
        options = [
            (shared, _NEARNESS[each.relation_to(wanted)], each)
            for (owner, each), shared in likeness.items()
            if owner == wanted and all(shared >= likeness.get((rival, each), 0) for rival in claimed)
        ]
        if not options:
            checks.append(ValueCheck(words))
            continue
        best = max(options, key=lambda option: option[:2])[2]
        checks.append(
            ValueCheck(words, passage[best.start : best.end], best.relation_to(wanted), best.is_wider_than(wanted))
        )
        spans.append((best.start, best.end))
    return tuple(checks), spans


def _context(text: str, value: Quantity) -> set[str]:
    before = _CLAUSE_BREAK.split(text[max(value.start - _CONTEXT, 0) : value.start])[-1]
    after = _CLAUSE_BREAK.split(text[value.end : value.end + _CONTEXT // 2])[0]
    clause = level(f"{before} {after}")
    return {*filter(None, (stem(word) for word in WORD.findall(clause) if word.isalpha())), *_HAN_PAIR.findall(clause)}
