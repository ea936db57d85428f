"""The papers most like a patent: two searches for candidates, then the Word Mover's Distance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from esbench.patents.names import Certainty, NameMatch, best_person_match, person_identity, person_keys
from esbench.patents.names_institutions import best_institution_match, institution_keys, is_organisation
from esbench.patents.paper import Paper
from esbench.patents.paper_portfolio import RatedPatent
from esbench.quality.keywords import Keywords, Splitter
from esbench.quality.vectors import WordVectors
from esbench.quality.wmd import Distribution, Scale, within
from esbench.search.filters import any_of
from esbench.search.terms import fields_for
from esbench.store.papers import PaperStore

KEYWORDS = 20
CANDIDATES = 100
# Two fields of this many words, or their bigrams, stay under the server's limit on clauses.
_SEARCHED_KEYWORDS = 60


@dataclass(frozen=True)
class Similar:
    """A kept paper. `match` is the inventor or applicant that it may share with the patent, and how surely.

    `author_factor` is log(1 + the citations, in the index, of its most cited author).
    """

    paper: Paper
    similarity: float
    match: NameMatch | None
    author_factor: float

    @property
    def is_own(self) -> bool:
        """Whether it counts as by the patent's author or institution. A merely possible match does not."""
        return bool(self.match and self.match.certainty >= Certainty.LIKELY)


class Library:
    """A store of papers, read through one glossary. Each paper is fetched and split once."""

    def __init__(self, store: PaperStore, splitter: Splitter) -> None:
        self.splitter = splitter
        self._store = store
        self._papers: dict[str, Paper] = {}
        self._words: dict[str, list[str]] = {}

    def keywords(self, words: Sequence[str]) -> Keywords:
        return self.splitter.keywords(words, KEYWORDS)

    def words(self, paper: str) -> list[str]:
        return self._words[paper]

    def candidates(self, patent: RatedPatent) -> list[str]:
        """The ids of papers found by the patent's inventors or applicant, and of those found by its keywords."""
        text = " ".join(list(self.keywords(self.splitter.words(patent.text)))[:_SEARCHED_KEYWORDS])
        if not text:
            return []
        by_words = [{"match": {field: text}} for field in fields_for([(text, 1)])]
        names = {
            "people": {key for name in _people(patent) for key in person_keys(name)},
            "institutions": {key for name in patent.publication.applicants for key in institution_keys(name)},
        }
        by_name = any_of([{"terms": {field: sorted(keys)}} for field, keys in names.items()])
        queries = ({"bool": {"filter": by_name, "should": by_words}}, any_of(by_words))
        ids = list(dict.fromkeys(key for query in queries for key in self._store.ranked(query, CANDIDATES)))
        for key, paper in self._store.get([key for key in ids if key not in self._papers]).items():
            self._papers[key], self._words[key] = paper, self.splitter.words(paper.text)
        return [key for key in ids if self._words[key]]

    def described(self, patent: RatedPatent, similarities: dict[str, float]) -> tuple[Similar, ...]:
        """The papers with their name matches and author factors, the most similar first."""
        authors = {key: set(map(person_identity, self._papers[key].authors)) - {""} for key in similarities}
        cited = self._store.citations_of(sorted(set().union(*authors.values())))
        found = []
        for key, similarity in similarities.items():
            paper = self._papers[key]
            matches = (
                best_person_match(_people(patent), paper.authors),
                best_institution_match(patent.publication.applicants, paper.institutions),
            )
            match = max(filter(None, matches), key=lambda match: match.certainty, default=None)
            factor = max((math.log1p(cited.get(author, 0)) for author in authors[key]), default=math.nan)
            found.append(Similar(paper, similarity, match, factor))
        return tuple(sorted(found, key=lambda similar: (-similar.similarity, similar.paper.id)))


class Likeness:
    """The Word Mover's Distance of one field, between a patent and papers of a library."""

    def __init__(self, library: Library, vectors: WordVectors) -> None:
        self._library = library
        self._vectors = vectors
        self._papers: dict[str, Distribution] = {}

    def of_patent(self, patent: RatedPatent) -> Distribution:
        return Distribution.of(self._library.keywords(self._library.splitter.words(patent.text)), self._vectors)

    def of_paper(self, key: str) -> Distribution:
        if key not in self._papers:
            self._papers[key] = Distribution.of(self._library.keywords(self._library.words(key)), self._vectors)
        return self._papers[key]

    def kept(self, patent: RatedPatent, ids: Sequence[str], scale: Scale, threshold: float) -> tuple[Similar, ...]:
        """Those of the candidates whose similarity is above the threshold."""
        if not ids:
            return ()
        near = within(self.of_patent(patent), list(map(self.of_paper, ids)), scale.limit(threshold))
        return self._library.described(patent, {ids[at]: scale.similarity(distance) for at, distance in near.items()})


def _people(patent: RatedPatent) -> list[str]:
    record = patent.publication
    return [*record.inventors, *(name for name in record.applicants if not is_organisation(name))]
