import asyncio
import sqlite3
import threading

import httpx
import pytest
from fastapi.testclient import TestClient

import esbench
from esbench.web.app import create_app
from esbench.web.guard import MAX_REQUESTS, Access

CLAIMS = {"claims": "1. A secret valve."}
TOKEN = "a-long-enough-token"


@pytest.fixture
def app(tmp_path):
    """No Elasticsearch is reached, since its address cannot be read."""
    return lambda **access: create_app(esbench.Settings(tmp_path, url="not an address"), Access(**access))


def client(app):
    return TestClient(app, base_url="http://localhost")


def test_another_host_or_origin_is_refused(app):
    web = client(app())
    answer = web.post("/api/claims", json=CLAIMS, headers={"Origin": "http://localhost"})
    assert (answer.status_code, "default-src 'self'" in answer.headers["content-security-policy"]) == (200, True)
    assert web.post("/api/claims", json=CLAIMS, headers={"Host": "other.example"}).status_code == 400
    for origin in ("http://other.example", "http://localhost:1", "null"):
        assert web.post("/api/claims", json=CLAIMS, headers={"Origin": origin}).status_code == 403


def test_any_address_but_loopback_needs_a_token(cli):
    assert "set a token" in cli("serve", "--host", "0.0.0.0", env={"ESBENCH_TOKEN": None}).stderr


def test_a_token_opens_the_api_and_the_pages(app):
    web = client(app(token=TOKEN))
    assert web.post("/api/claims", json=CLAIMS).status_code == 401
    assert web.post("/api/claims", json=CLAIMS, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert web.post("/sign-in", data={"token": "wrong"}).status_code == 400
    assert web.get("/").url.path == "/sign-in"
    web.post("/sign-in", data={"token": TOKEN})
    assert web.get("/").url.path == "/"


@pytest.mark.parametrize("content", [b" " * 2_000_001, iter([b" " * 2_000_001])], ids=["declared", "chunked"])
def test_a_large_body_is_refused(app, content):
    answer = client(app()).post("/api/claims", content=content, headers={"Content-Type": "application/json"})
    assert (answer.status_code, "2 MB" in answer.json()["error"]) == (413, True)


def test_work_past_the_queue_is_refused_at_once(app):
    served, release = app(), threading.Event()
    served.get("/api/slow")(lambda: release.wait(60))

    async def crowd():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(served), base_url="http://localhost") as web:
            calls = [asyncio.create_task(web.get("/api/slow")) for _ in range(MAX_REQUESTS + 1)]
            await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
            release.set()
            return sorted(answer.status_code for answer in await asyncio.gather(*calls))

    assert asyncio.run(crowd()) == [200] * MAX_REQUESTS + [429]


def test_a_fault_is_logged_without_the_claims(app, monkeypatch):
    logged = []
    monkeypatch.setattr("logging.Logger.handle", lambda self, record: logged.append(record.getMessage()))
    monkeypatch.setattr("esbench.web.api.parse_claims", int)
    assert client(app()).post("/api/claims", json=CLAIMS).status_code == 500
    assert "ValueError" in logged[0] and "secret" not in "".join(logged)


def test_a_matter_is_edited_and_read_while_the_server_is_down(app):
    web = client(app())
    place = web.post("/matters", data={"name": "Valve"}).json()["location"]
    assert web.post(f"{place}/claims-source", data={"version": 1, "text": CLAIMS["claims"]}).json()["version"] == 2
    assert web.post(f"{place}/claims-source", data={"version": 1, "text": "1. Another."}).status_code == 409
    page = web.get(place).text
    assert "A secret valve" in page and "ESBENCH_URL is not an address" in page


def test_matters_from_a_later_release_are_refused(app, tmp_path):
    sqlite3.connect(tmp_path / "matters.sqlite").execute("PRAGMA user_version = 99")
    with pytest.raises(esbench.StoreError, match="upgrade esbench"):
        app()
