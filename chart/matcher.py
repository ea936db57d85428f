"""One feature against one reference: the best passage, its marks and values, and the verdict."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from esbench.chart.meaning import Meaning
from esbench.chart.reading import Reading, Scores
from esbench.chart.results import Cell, Edit, Quote, ValueCheck
from esbench.chart.scoring import PARTIAL, STRONG, VALUE_WEIGHT, verdict_of, with_values, word_scores
from esbench.chart.terms import Term, form_of, language_of, terms_of
from esbench.chart.values import check_values
from esbench.patents.alternatives import alternatives
from esbench.patents.claims import Feature
from esbench.patents.quantities import quantities_in
from esbench.search.translation import Translator

_CHECKED_FOR_VALUES = 12
_OTHERS = 4
# In a language with no dictionary, meaning alone is a lead to read, and never more than partial.
_LEAD = (PARTIAL + STRONG) / 2


class _Wording:
    """One reading of a feature: all of it, or its shared words with one alternative."""

    def __init__(self, text: str, feature: Feature, translator: Translator) -> None:
        self.text = text
        self.language = "zh" if language_of(feature.text) in ("zh", "ja") else "en"
        self.quantities = quantities_in(text)
        self.terms = terms_of(text) or (() if self.quantities else _phrases(text))
        self.synonyms = _phrases(*feature.synonyms)
        self.weight = sum(term.weight for term in self.terms)
        self._render = translator.to_english if self.language == "zh" else translator.to_chinese

    @cached_property
    def translated(self) -> tuple[Term, ...]:
        return terms_of(self.text, lambda word: [target for one in self._render(word) for target in one.targets])


@dataclass(frozen=True)
class _Match:
    score: float
    position: int
    wording: _Wording
    values: tuple[ValueCheck, ...]


class Matcher:
    """Without `meaning`, only words and their dictionary translations are matched."""

    def __init__(self, translator: Translator, meaning: Meaning | None) -> None:
        self.meaning = meaning
        self._translator = translator
        self._known: dict[Feature, list[_Wording]] = {}

    def weight(self, feature: Feature) -> float:
        """How much the feature says, times the user's weight."""
        sizes = [one.weight + VALUE_WEIGHT * len(one.quantities) for one in self._wordings(feature)]
        return feature.weight * sum(sizes) / len(sizes)

    def cell(self, feature: Feature, reading: Reading, edit: Edit | None = None) -> Cell:
        cell = self._own_cell(feature, reading) if reading.passages else Cell("not_found", 0)
        if not edit:
            return cell
        if edit.passage:
            wording = next(one for one in self._wordings(feature) if cell.alternative in ("", one.text))
            text = edit.passage.quote(reading.publication)
            values, marks = check_values(wording.text, wording.quantities, text)
            terms = _terms_for(wording, reading.languages.get(edit.passage.field, ""))
            quotes = [one for one in (cell.quote, *cell.others) if one and one.passage != edit.passage]
            quote = reading.quote(edit.passage, terms, marks)
            cell = replace(cell, quote=quote, others=tuple(quotes), values=values, missing=(), quote_by_user=True)
        verdict = edit.verdict or cell.verdict
        return replace(cell, verdict=verdict, verdict_by_user=bool(edit.verdict), comment=edit.comment)

    def _own_cell(self, feature: Feature, reading: Reading) -> Cell:
        wordings = self._wordings(feature)
        scored = [(wording, self._scores(wording, reading)) for wording in wordings]
        matches = sorted(
            (match for wording, scores in scored for match in _best(wording, scores, reading)),
            key=lambda match: (-round(match.score, 6), match.position),
        )
        places: dict[int, _Match] = {}
        for match in matches:
            places.setdefault(match.position, match)
        best, *others = list(places.values())[: _OTHERS + 1]
        lead = self._lead(best, reading)
        if lead and lead.position != best.position:
            best, others = lead, [match for match in (best, *others) if match.position != lead.position]
        terms = _terms_for(best.wording, reading.languages[reading.passages[best.position].field])
        lacking = [term for term in terms if term not in best.wording.synonyms and not term.is_pair]
        return Cell(
            verdict_of(best.score, best.values),
            round(best.score, 4),
            _quote(best, reading),
            tuple(_quote(match, reading) for match in others if match.score),
            best.values,
            best.wording.text if len(wordings) > 1 else "",
            tuple(term.text for term in lacking if reading.credits(term)[best.position] < 0.5),
            by_meaning=bool(lead),
        )

    def _lead(self, best: _Match, reading: Reading) -> _Match | None:
        """Where the words are not found, the passage nearest in meaning. It changes the quote, not the verdict."""
        if not self.meaning or not best.wording.terms or best.score >= PARTIAL:
            return None
        scores = self.meaning.scores(best.wording.text, reading)
        return replace(best, position=int(scores.argmax()), values=()) if scores.any() else None

    def _scores(self, wording: _Wording, reading: Reading) -> Scores:
        languages = np.array([reading.languages[passage.field] for passage in reading.passages])
        own = languages == wording.language
        scores = word_scores(reading, wording.terms, wording.synonyms).combined
        if own.all() or not wording.terms:
            return scores
        translated = word_scores(reading, wording.translated, wording.synonyms).combined
        if self.meaning:
            meaning = self.meaning.scores(wording.text, reading)
            has_dictionary = np.isin(languages, ("zh", "en"))
            translated = np.where(has_dictionary, (translated + meaning) / 2, np.maximum(translated, meaning * _LEAD))
        return np.where(own, scores, np.maximum(scores, translated))

    def _wordings(self, feature: Feature) -> list[_Wording]:
        if feature not in self._known:
            self._known[feature] = [_Wording(text, feature, self._translator) for text in alternatives(feature.text)]
        return self._known[feature]


def _best(wording: _Wording, scores: Scores, reading: Reading) -> list[_Match]:
    """The passages with the best words, scored with their values. A feature that is only a value looks everywhere."""
    count = _CHECKED_FOR_VALUES if wording.terms else len(scores)
    matches = []
    for position in np.argsort(-scores, kind="stable")[:count].tolist():
        text = reading.passages[position].quote(reading.publication)
        values, _ = check_values(wording.text, wording.quantities, text)
        matches.append(_Match(with_values(float(scores[position]), wording.weight, values), position, wording, values))
    return matches


def _quote(match: _Match, reading: Reading) -> Quote:
    passage, wording = reading.passages[match.position], match.wording
    _, marks = check_values(wording.text, wording.quantities, passage.quote(reading.publication))
    return reading.quote(passage, _terms_for(wording, reading.languages[passage.field]), marks)


def _terms_for(wording: _Wording, language: str) -> tuple[Term, ...]:
    return (wording.terms if language == wording.language else wording.translated) + wording.synonyms


def _phrases(*texts: str) -> tuple[Term, ...]:
    """Each text as one term, which weighs what its words and their pairs with the words around would."""
    forms = [(text, form_of(text)) for text in texts]
    return tuple(Term(text, 1 + sum(t.weight for t in terms_of(text)), (form,)) for text, form in forms if form.keys)
