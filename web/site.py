"""What all routes share: the settings, the matters, the uploads, and how a page is rendered."""

from functools import lru_cache
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from esbench.index import Index
from esbench.patents.message import Language
from esbench.reports.chart_tables import SYMBOLS, Phrases
from esbench.settings import Settings
from esbench.web.guard import Access
from esbench.web.matters import Matters
from esbench.web.uploads import Uploads
from esbench.web.words import Refusal, on_page, say

LANGUAGE_COOKIE = "esbench_language"

_TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("esbench.web"), PackageLoader("esbench.reports", "")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Site:
    def __init__(self, settings: Settings, access: Access) -> None:
        self.settings = settings
        self.access = access
        self.matters = Matters(settings.home)
        self.uploads = Uploads(settings.home)
        # Each keeps its connections open.
        self._indices = lru_cache(32)(lambda name: Index(name, settings=settings))

    def index(self, name: str) -> Index:
        if not name:
            raise Refusal("no_index")
        return self._indices(name)

    def reconnect(self) -> None:
        """After a failure: the local node is then started again, perhaps on another port."""
        self._indices.cache_clear()


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def language_of(request: Request) -> Language:
    asked = request.cookies.get(LANGUAGE_COOKIE) or request.headers.get("accept-language", "")
    return "zh" if asked.lower().startswith("zh") else "en"


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    language = language_of(request)
    text = _TEMPLATES.get_template(template).render(
        language=language,
        t=lambda key, **values: say(key, **values).text(language),
        phrase=Phrases(language),
        on_page=lambda note: on_page(note, language),
        symbols=SYMBOLS,
        **values,
    )
    return HTMLResponse(text.encode(errors="replace"), status)
