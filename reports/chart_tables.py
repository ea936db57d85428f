"""A chart's parts as tables, in one language: grounds, heat map, cells and references."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from esbench.chart.results import Cell, Chart, Grounds, InventiveCandidate, NoveltyCandidate, Reference, ValueCheck
from esbench.patents.law import INVENTIVE_STEP, NOVELTY, Standing
from esbench.patents.message import Language, catalogue
from esbench.patents.publication import Publication
from esbench.reports.document import Box, Line, Run, Table, box, marked

SYMBOLS = {"strong": "●", "partial": "◐", "not_found": "○"}
_say = catalogue("esbench.reports", "phrases.toml")
_MISSING_WORDS = 8


class Phrases:
    """The report's words in one language, and the boxes that several tables share."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        return _say(key, **values).text(self.language)

    def header(self, *keys: str) -> list[Box]:
        return [box(key and self(key)) for key in keys]

    def document(self, publication: Publication, *more: str | Run) -> Box:
        return box(Run(publication.label, "bold"), str(publication.publication_date or self("no_date")), *more)

    def standing(self, standing: Standing, *warnings: str) -> Box:
        grounds = ", ".join(map(self, standing.grounds)) or self("no_ground")
        letter = f"{standing.category}: " * (standing.category in ("P", "E"))
        conditions = (*(each.text(self.language) for each in standing.conditions), *warnings)
        reason = standing.reason.text(self.language)
        return box(Run(letter + grounds, "bold"), reason, *(Run(each, "warning") for each in conditions))


class ChartTables:
    """References are called D1, D2 and so on, as in an office action."""

    def __init__(self, chart: Chart, language: Language) -> None:
        self.chart = chart
        self.say = Phrases(language)
        self.codes = {reference.id: f"D{number}" for number, reference in enumerate(chart.references, 1)}

    def name(self, reference: str) -> str:
        return f"{self.codes[reference]} {self.chart.reference(reference).label}"

    def references(self) -> Table:
        rows = [
            [
                box(Run(self.codes[each.id], "bold")),
                self.say.document(each.publication, Run(each.link and self.say("original"), link=each.link)),
                box(each.publication.title, Run(self.say(f"origin_{each.origin}"), "faint")),
                self.say.standing(each.standing),
            ]
            for each in self.chart.references
        ]
        return Table(self.say.header("", "document", "text", "standing"), rows, (5, 20, 35, 40))

    def grounds(self) -> Table:
        header = self.say.header("claim", NOVELTY, INVENTIVE_STEP, "uncovered")
        return Table(header, list(map(self._grounds_row, self.chart.grounds)), (10, 27, 41, 22))

    def heat_map(self) -> Table:
        def spot(cell: Cell) -> Box:
            return Box(
                [[Run(f"{SYMBOLS[cell.verdict]} {cell.score:.2f}{'*' * cell.verdict_by_user}")]], cell.verdict, True
            )

        boxes = {key: spot(cell) for key, cell in self.chart.cells.items()}
        return self._by_feature(boxes, (9, 70, 17), per_page=7)

    def cells(self) -> Table:
        boxes = {key: self.cell(cell) for key, cell in self.chart.cells.items()}
        return self._by_feature(boxes, (7, 26, 42), per_page=3)

    def cell(self, cell: Cell) -> Box:
        say, quote = self.say, cell.quote
        head = [Run(f"{SYMBOLS[cell.verdict]} {say(cell.verdict)}", "bold")]
        own = [Run(say(key), "warning") for key in ("verdict_by_user", "quote_by_user") if getattr(cell, key)]
        lines: list[str | Run | Line] = [head, *own, Run(cell.comment, "warning")]
        if quote and (cell.score or cell.by_meaning or cell.quote_by_user or cell.verdict != "not_found"):
            place = " · ".join(filter(None, (quote.citation.text(say.language), quote.embodiment)))
            if cell.verdict == "not_found":
                lines += [Run(say("nearest") + place, "faint"), Run(quote.text, "faint")]
            else:
                missing = cell.missing and say("missing", words=", ".join(cell.missing[:_MISSING_WORDS]))
                alternative = cell.alternative and say("alternative", text=cell.alternative)
                head.append(Run(f"  {place}"))
                lines += [marked(quote.text, quote.marks), *map(self._value, cell.values)]
                lines += [Run(alternative, "faint"), Run(missing or "", "faint")]
        return replace(box(*lines), tone=cell.verdict)

    def _by_feature(self, boxes: dict[tuple[str, str], Box], widths: Sequence[float], per_page: int) -> Table:
        references = self.chart.references
        rows = [
            [box(Run(row.id, "bold")), box(row.feature.text), *(boxes[row.id, each.id] for each in references)]
            for row in self.chart.rows
        ]
        header = [*self.say.header("", "feature"), *map(self._column, references)]
        return Table(header, rows, [*widths[:2], *[widths[2]] * len(references)], 2, per_page)

    def _column(self, reference: Reference) -> Box:
        grounds = reference.standing.grounds
        limit = "" if len(grounds) == 2 else self.say(grounds[0]) if grounds else self.say("no_ground")
        return box(self.codes[reference.id], reference.label, Run(limit, "warning"))

    def _value(self, value: ValueCheck) -> Run:
        text = self.say(f"value_{'wider' if value.wider else value.relation}", found=value.found, claimed=value.claimed)
        return Run(text, "bold" if value.relation == "inside" else "warning")

    def _grounds_row(self, grounds: Grounds) -> list[Box]:
        say, none = self.say, [Run(self.say("none_found"), "faint")]
        through = say("through", chain=" → ".join(map(str, grounds.chain[-2::-1]))) if grounds.chain[1:] else ""
        uncovered = [f"{row} {self.chart.row(row).feature.text}" for row in grounds.uncovered]
        weak = say("only_partly", rows=", ".join(grounds.weak)) if grounds.weak else ""
        return [
            box(Run(say("claim_n", number=grounds.claim), "bold"), Run(through, "faint")),
            box(*[line for one in grounds.novelty for line in self._novelty(one)] or none),
            box(*[line for one in grounds.inventive_step for line in self._inventive(one)] or none),
            box(*uncovered, Run(weak if weak or uncovered else say("all_strong"), "faint")),
        ]

    def _novelty(self, candidate: NoveltyCandidate) -> Iterator[Run | Line]:
        yield [Run(self.name(candidate.reference), "bold"), Run(self.say("covers", coverage=candidate.coverage))]
        if candidate.to_check:
            yield Run(self.say("to_check", rows=", ".join(candidate.to_check)), "warning")
        if candidate.embodiments:
            yield Run(self.say("embodiments", names=", ".join(candidate.embodiments)), "warning")

    def _inventive(self, candidate: InventiveCandidate) -> Iterator[str | Line]:
        say = self.say
        yield [Run(self.name(candidate.closest), "bold"), Run(say("closest", coverage=candidate.coverage))]
        rows = ", ".join(candidate.distinguishing)
        yield say("distinguishing", rows=rows) if rows else say("no_difference")
        for addition in candidate.additions:
            yield say("addition", reference=self.name(addition.reference), rows=", ".join(addition.rows))
        if candidate.common_knowledge:
            yield say("common_knowledge", rows=", ".join(candidate.common_knowledge))
