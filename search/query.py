"""What is searched for: the claims as weighted, folded text."""

from dataclasses import dataclass

from esbench.patents.text import Script, fold, script_of
from esbench.search.request import Request

_EXAMPLE_CHARACTERS = 3000


@dataclass(frozen=True)
class Query:
    """`texts` are the features and their synonyms, each with its weight; `claims` the same text a claim at a time."""

    texts: tuple[tuple[str, float], ...]
    claims: tuple[str, ...]
    script: Script


def query_of(request: Request) -> Query:
    groups = [
        [(fold(text), feature.weight) for feature in claim.features for text in (feature.text, *feature.synonyms)]
        or [(fold(claim.text), 1.0)]
        for claim in request.claims.live
    ]
    for example in request.like:
        text = "\n".join([example.title, example.abstract, example.claims or example.description])
        groups.append([(fold(text[:_EXAMPLE_CHARACTERS]), 1.0)])
    kept = [[(text, weight) for text, weight in group if weight > 0] for group in groups]
    claims = tuple(" ".join(text for text, _ in group) for group in kept if group)
    return Query(tuple(item for group in kept for item in group), claims, script_of(" ".join(claims)))
