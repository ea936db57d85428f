"""Whether a column's dates are day-first or month-first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from esbench.errors import InputError
from esbench.formats import cells
from esbench.formats.rows import Row
from esbench.patents.dates import DateOrder, date_order


class DateOrders:
    """`rows` reads the file again: a second pass keeps memory flat, and few files need it."""

    def __init__(self, rows: Callable[[], Iterable[Row]], chosen: DateOrder | None) -> None:
        self._rows = rows
        self._chosen = chosen
        self._proofs: dict[str, dict[DateOrder, str]] = {}

    def of(self, header: str) -> DateOrder:
        """The order that the column's other dates prove. The user's holds where they prove none, or both."""
        if header not in self._proofs:
            self._proofs[header] = self._search(header)
        proofs = self._proofs[header]
        if order := next(iter(proofs)) if len(proofs) == 1 else self._chosen:
            return order
        cause = f"has both orders ({' and '.join(proofs.values())})" if proofs else "has no day over 12 to settle it"
        raise InputError(
            f"the date may be day-first or month-first, and the column {cause}; "
            "give --date-order day-first or --date-order month-first."
        )

    def messages(self) -> Iterator[str]:
        for header, proofs in self._proofs.items():
            if len(proofs) == 1:
                ((order, proof),) = proofs.items()
                yield f"Dates in {header!r} were read {order}, as {proof} shows."

    def _search(self, header: str) -> dict[DateOrder, str]:
        proofs: dict[DateOrder, str] = {}
        for row in self._rows():
            with suppress(InputError):
                for text in cells.date_texts(row.values.get(header)):
                    if order := date_order(text):
                        proofs.setdefault(order, f"{text} in {row.place}")
        return proofs
