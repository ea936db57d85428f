"""`--require`: Boolean, phrase and proximity conditions on a document's text.

    or     = and {OR and}            near   = phrase {NEAR/n phrase}
    and    = unary {[AND] unary}     phrase = word | word* | "several words" | ( or )
    unary  = NOT unary | near

NEAR/n allows up to n words, or Chinese characters, between its sides in either order.
"""

import re
import unicodedata
from dataclasses import dataclass

from esbench.errors import InputError
from esbench.patents.text import fold
from esbench.store.bulk import Json

MAX_TOKENS = 300
_MAX_DEPTH = 12
_FIELDS = ("english", "characters")
_TOKEN = re.compile(r'"[^"]*"|[()"]|[^\s()"]+')
_NEAR = re.compile(r"NEAR/?(\d{1,4})?")
_NEAR_DEFAULT = 10
_PREFIX = re.compile(r"[a-z\d]{3,}\*")


@dataclass(frozen=True)
class _Node:
    """A query, and the same as an intervals rule if it can stand beside NEAR."""

    query: Json
    rule: Json | None = None


@dataclass(frozen=True)
class Requirement:
    """The server's query, and the phrases in it."""

    query: Json
    phrases: tuple[str, ...]


def parse_requirement(text: str) -> Requirement:
    tokens = _TOKEN.findall(re.sub("[“”]", '"', unicodedata.normalize("NFKC", text)))
    if len(tokens) > MAX_TOKENS:
        raise InputError(f"--require has over {MAX_TOKENS} words and operators; shorten it.")
    parser = _Parser(tokens)
    node = parser.any_of(0)
    if parser.tokens:
        raise parser.error("a ) that closes nothing")
    return Requirement(node.query, tuple(parser.phrases))


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.phrases: list[str] = []

    def error(self, problem: str) -> InputError:
        return InputError(f'--require has {problem}; write it like: (pump OR 泵) AND "heat exchanger" NEAR/5 valve.')

    def any_of(self, depth: int) -> _Node:
        nodes = [self._all_of(depth)]
        while self._take("OR"):
            nodes.append(self._all_of(depth))
        rules = [node.rule for node in nodes]
        either = _Node(
            _either([node.query for node in nodes]), {"any_of": {"intervals": rules}} if all(rules) else None
        )
        return either if len(nodes) > 1 else nodes[0]

    def _all_of(self, depth: int) -> _Node:
        nodes = [self._unary(depth)]
        while self._take("AND") or self._next() not in ("", "OR", ")"):
            nodes.append(self._unary(depth))
        return _Node({"bool": {"filter": [node.query for node in nodes]}}) if len(nodes) > 1 else nodes[0]

    def _unary(self, depth: int) -> _Node:
        if depth > _MAX_DEPTH:
            raise self.error(f"over {_MAX_DEPTH} levels of brackets, NOT or NEAR")
        if self._take("NOT"):
            return _Node({"bool": {"must_not": self._unary(depth + 1).query}})
        node = self._phrase(depth)
        while near := _NEAR.fullmatch(self._next()):
            self.tokens.pop(0)
            other, depth = self._phrase(depth), depth + 1
            if not node.rule or not other.rule or depth > _MAX_DEPTH:
                raise self.error("a NEAR beside AND, NOT or too many other NEARs, where only phrases and OR can stand")
            node = _matching(
                {"all_of": {"intervals": [node.rule, other.rule], "max_gaps": int(near[1] or _NEAR_DEFAULT)}}
            )
        return node

    def _phrase(self, depth: int) -> _Node:
        if self._next() in ("", "AND", "OR", "NOT", ")") or _NEAR.fullmatch(self._next()):
            raise self.error(f"no word before {self.tokens[0]}" if self.tokens else "no word at its end")
        token = self.tokens.pop(0)
        if token == "(":
            node = self.any_of(depth + 1)
            if not self._take(")"):
                raise self.error("a ( that is not closed")
            return node
        if token == '"':
            raise self.error("a quotation mark that is not closed")
        if _PREFIX.fullmatch(token.lower()):
            return _prefix(token.lower()[:-1])
        if "*" in token or "?" in token:
            raise self.error(f"a wildcard in {token[:30]}, where only a * after three or more letters can stand")
        self.phrases.append(phrase := fold(token.strip('"')))
        return _matching({"match": {"query": phrase, "ordered": True, "max_gaps": 0}})

    def _next(self) -> str:
        return self.tokens[0].upper() if self.tokens else ""

    def _take(self, operator: str) -> bool:
        return self._next() == operator and bool(self.tokens.pop(0))


def _prefix(start: str) -> _Node:
    """Words are indexed as stems, and the stem of "rotating" is shorter than "rotati", so shorter stems match too."""
    stems = [start[:length] for length in range(max(len(start) - 5, 3), len(start))]
    rules = [{"prefix": {"prefix": start}}, *({"match": {"query": stem, "analyzer": "keyword"}} for stem in stems)]
    queries = [query for field in _FIELDS for query in ({"prefix": {field: start}}, {"terms": {field: stems}})]
    return _Node(_either(queries), {"any_of": {"intervals": rules}})


def _matching(rule: Json) -> _Node:
    return _Node(_either([{"intervals": {field: rule}} for field in _FIELDS]), rule)


def _either(queries: list[Json]) -> Json:
    return {"bool": {"should": queries, "minimum_should_match": 1}}
