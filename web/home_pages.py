"""The pages outside a matter: the list of matters, the indices and their uploads, signing in, the API's page."""

from typing import Annotated
from urllib.parse import quote, urlsplit

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import FileResponse, RedirectResponse, Response

from esbench.errors import EsbenchError, StoreError
from esbench.index import index_statuses, list_indices
from esbench.patents.message import Language
from esbench.web.guard import TOKEN_COOKIE
from esbench.web.matter import Matter, SearchSettings
from esbench.web.site import LANGUAGE_COOKIE, Site, TheSite, page
from esbench.web.words import Refusal

router = APIRouter(include_in_schema=False)
Text = Annotated[str, Form()]


def known_indices(site: Site) -> tuple[list[str], str]:
    """Their names, or else why the server gave none. Saved work stays readable without it."""
    try:
        return list_indices(site.settings), ""
    except EsbenchError as error:
        return [], str(error)


@router.get("/")
def matters(request: Request, site: TheSite) -> Response:
    names, fault = known_indices(site)
    return page(request, "matters.html", matters=site.matters.listed(), indices=names, fault=fault)


@router.post("/matters")
def new_matter(site: TheSite, name: Text, index: Text = "") -> dict[str, str]:
    return {"location": f"/matters/{site.matters.create(Matter(name.strip()[:200] or '-', SearchSettings(index)))}"}


@router.get("/indices")
def indices(request: Request, site: TheSite) -> Response:
    uploads = list(site.uploads.all.values())[::-1][:20]
    is_running = any(upload.is_running for upload in uploads)
    try:
        statuses, faults = index_statuses(site.settings)
    except EsbenchError as error:
        statuses, faults = [], [str(error)]
    fault = " ".join(faults)
    return page(request, "indices.html", indices=statuses, uploads=uploads, is_running=is_running, fault=fault)


@router.post("/indices/upload")
def upload(site: TheSite, index: Text, files: list[UploadFile] | None = None) -> dict[str, str]:
    if not (chosen := [(file.filename, file.file) for file in files or () if file.filename]):
        raise Refusal("no_files")
    site.uploads.add(site.index(index.strip()), chosen)
    return {"location": "/indices"}


@router.post("/indices/embed")
def embed(site: TheSite, index: Text) -> dict[str, str]:
    site.uploads.add(site.index(index), [])
    return {"location": "/indices"}


@router.get("/indices/rejects/{number}")
def rejects(number: int, site: TheSite) -> Response:
    found = site.uploads.all.get(number)
    if not (found and found.report and found.report.rejects_file):
        raise StoreError("That upload has no rejects.")
    return FileResponse(found.report.rejects_file, filename="rejects.jsonl", media_type="application/jsonl")


@router.get("/language/{language}")
def switch_language(language: Language, request: Request) -> Response:
    came_from = urlsplit(request.headers.get("referer", ""))
    response = RedirectResponse("/" + came_from.path.lstrip("/\\") + f"?{came_from.query}" * bool(came_from.query), 303)
    response.set_cookie(LANGUAGE_COOKIE, language, max_age=10**8)
    return response


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in.html")


@router.post("/sign-in")
def sign_in(response: Response, site: TheSite, token: Text) -> dict[str, str]:
    if not site.access.is_token(token):
        raise Refusal("wrong_token")
    response.set_cookie(TOKEN_COOKIE, quote(token, safe=""), httponly=True, samesite="strict")
    return {"location": "/"}


@router.get("/docs")
def api_page(request: Request) -> Response:
    return page(request, "api.html")
