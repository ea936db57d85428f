"""The JSON API. Each route answers as the command of its name does with --format json."""

from dataclasses import asdict
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from esbench.charting import chart_named_or_found
from esbench.errors import InputError
from esbench.index import index_statuses
from esbench.patents.claims import parse_claims
from esbench.patents.law import Law
from esbench.search.filters import Filters
from esbench.search.ranking import Mode
from esbench.web.site import TheSite

Json = dict[str, Any]
_Name = Annotated[str, StringConstraints(min_length=1, max_length=300)]
_Names = Annotated[list[_Name], Field(max_length=1000)]
_Text = Annotated[str, StringConstraints(max_length=500_000)]
_CLAIMS = "1. A water bottle comprising a cap and an ultraviolet diode in the cap."


class Problem(BaseModel):
    error: str


_CAUSES = {
    400: "The input cannot be used",
    404: "No such index or document",
    413: "The request is too large",
    422: "The request is malformed",
    429: "Too much work is queued",
    503: "Elasticsearch or the model is not available",
}
router = APIRouter(prefix="/api", responses={n: {"model": Problem, "description": d} for n, d in _CAUSES.items()})


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claim_numbers: _Text = Field("", description="Only these claims, with what they inherit: `1,3-5`.")


class ClaimsRequest(_Body):
    claims: _Text = Field(examples=[_CLAIMS])


class _Target(_Body):
    claims: _Text | None = Field(None, examples=[_CLAIMS])
    index: _Name = "patents"
    patent: _Name | None = Field(None, description="A number in the index, which gives the claims and dates.")
    before: date | None = Field(None, description="The patent's filing date.")
    priority: date | None = None
    law: Law = "none"
    undated: bool = Field(False, description="Admit, and mark, documents that lack the deciding date.")
    papers: _Name | None = Field(None, description="An index whose papers are searched too.")

    def target(self) -> Json:
        return self.model_dump(include=set(_Target.model_fields) - {"claims", "index"})


class SearchRequest(_Target):
    model_config = ConfigDict(json_schema_extra={"examples": [{"claims": _CLAIMS, "index": "esbench-demo"}]})

    top: int = Field(20, ge=1, le=1000)
    mode: Mode = "hybrid"
    countries: _Names = []
    classes: _Names = Field([], description="IPC or CPC symbols, or their beginnings.")
    applicants: _Names = []
    published_from: date | None = None
    published_to: date | None = None
    require: _Text = Field("", description='Words with AND, OR, NOT, "phrases" and NEAR/n.')
    exclude: _Names = []
    like: Annotated[list[_Name], Field(max_length=20)] = []


class ChartRequest(_Target):
    model_config = ConfigDict(json_schema_extra={"examples": [{"claims": _CLAIMS, "index": "esbench-demo"}]})

    references: Annotated[list[_Name], Field(max_length=50)] = Field([], description="Default: a search's top hits.")
    top: int | None = Field(None, ge=1, le=50, description="Chart so many hits too. Default: 5 if none is named.")
    second_search: bool | None = Field(None, description="Default: only when a search's hits are charted.")
    words_only: bool = False


@router.post("/search")
def search(body: SearchRequest, site: TheSite) -> Json:
    """Find prior art. `results` holds the hits, and `notes` says what was left out."""
    filters = Filters(**body.model_dump(include=set(vars(Filters()))))
    options = body.model_dump(include={"top", "mode", "exclude", "like"})
    return site.index(body.index).search(body.claims, filters=filters, **options, **body.target()).to_record()


@router.post("/claims")
def claims(body: ClaimsRequest) -> Json:
    """Split claims into dependencies and features."""
    if not (parsed := parse_claims(body.claims)).live:
        raise InputError("There are no claims in the text; give the claims in force.")
    return parsed.select(body.claim_numbers).to_record()


@router.post("/chart")
def chart(body: ChartRequest, site: TheSite) -> Json:
    """Chart claims against references. `rows` has each feature and reference, and `grounds` the candidates."""
    options = body.model_dump(include={"top", "second_search", "words_only"})
    made, result = chart_named_or_found(
        body.claims, body.references, site.index(body.index), **options, **body.target()
    )
    record = made.to_record()
    return record | {"notes": [*map(str, result.notes if result else ()), *record["notes"]]}


@router.get("/publications/{number:path}")
def publication(number: Annotated[_Name, Path()], site: TheSite, index: Annotated[_Name, Query()] = "patents") -> Json:
    """One stored record, by its publication or application number in any spelling."""
    return site.index(index).publication(number).to_record()


@router.get("/indices")
def indices(site: TheSite) -> Json:
    """What each index holds, and a note for each that cannot be read."""
    statuses, notes = index_statuses(site.settings)
    return {"indices": [asdict(status) for status in statuses], "notes": notes}
