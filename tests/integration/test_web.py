"""The served workbench, through a browser and as an API."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import esbench
from esbench.web.words import say

pytestmark = pytest.mark.once
BIN = Path(sys.executable).parent
expect.set_options(timeout=120_000)


@contextlib.contextmanager
def serving(log):
    with log.open("a") as errors:
        process = subprocess.Popen(
            [BIN / "esbench", "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=errors, text=True
        )
    try:
        yield re.search(r"http://\S+", process.stdout.readline())[0]
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Debian's chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextlib.contextmanager
def redrawn(page):
    with page.expect_event("load"):
        yield


def add_files(page, address, index, files, t):
    page.goto(f"{address}/indices")
    page.fill("[name=index]", index.name)
    page.set_input_files("[name=files]", files)
    page.get_by_role("button", name=t("add_files")).click()
    expect(page.locator(".upload")).to_have_attribute("data-stage", "done")
    expect(page.locator(".upload")).to_contain_text(t("job_counts", new=41, updated=0, unchanged=0, rejected=1))
    expect(page.locator(".upload")).to_contain_text("2015-02-30")
    expect(page.locator("tr", has_text=index.name)).to_contain_text("41")


def set_up(page, index, claims, t):
    page.fill("[name=name]", "<i>matter</i>")
    page.select_option("[name=index]", index.name)
    press(page, t("new_matter"))
    page.set_input_files("[name=file]", claims)
    with redrawn(page):
        page.get_by_role("button", name=t("use_claims")).click()
    page.fill("[name=before]", "2020年9月10日")
    page.select_option("[name=law]", "cn")
    page.fill("[name=challenged]", "1-4")
    features, feature = page.locator(".feature"), page.locator("[id='feature-1.2']")
    count = features.count()
    feature.locator("textarea").evaluate("box => box.setSelectionRange(6, 6)")
    for act, wanted in (("split", count + 1), ("merge", count)):
        with redrawn(page):
            feature.get_by_role("button", name=t(act)).click()
        expect(features).to_have_count(wanted)
    feature.locator("[name=weight]").fill("2")
    feature.locator("[name=synonyms]").fill("flask，冷板")


def press(page, name, role="button"):
    with redrawn(page):
        page.get_by_role(role, name=name, exact=True).click()


@pytest.mark.parametrize(("language", "closest"), [("en", "US20990000002A1"), ("zh", "CN199000001A")])
def test_the_whole_job_and_a_restart(browser, index, examples, records_file, tmp_path, language, closest):
    def t(key, **values):
        return say(key, **values).text(language)

    page = browser.new_context(locale=language, viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(120_000)
    faults, hosts = [], set()
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: hosts.add(httpx.URL(request.url).host))
    claims = examples / f"claims-{language}.txt"
    markup = {
        "publication_number": "US99000101B2",
        "title": "<img src=x> bottle 液冷板",
        "publication_date": "2001-01-02",
    }
    extra = records_file(markup, {"publication_number": "US99000102B2", "publication_date": "2015-02-30"})
    with serving(tmp_path / "log") as address:
        add_files(page, address, index, [examples / "patents.jsonl", extra], t)
        page.goto(address)
        set_up(page, index, claims, t)
        press(page, t("search"))
        expect(page.locator(".hit", has_text="<img src=x>")).to_have_count(1)
        with redrawn(page):
            page.locator(".hit").get_by_role("link", name=closest).click()
        page.keyboard.press("n")
        expect(page.locator(".quoted.shown").first).to_be_in_viewport()
        page.keyboard.press("x")
        page.fill("[name=note]", "=the closest")
        page.locator("[data-field=abstract] p").first.select_text()
        page.select_option("#quote [name=row]", "1.3")
        press(page, t("quote_it"))
        press(page, t("more_like"))
        expect(page.locator(".hit a", has_text=closest)).to_have_count(0)
        press(page, t("search_uncovered"))

        press(page, t("tab_chart"), "link")
        cell = page.locator("[id='row-1.1'] td", has=page.locator(f"[name=reference][value={closest}]"))
        cell.locator("summary").click()
        cell.locator("[name=verdict]").select_option("not_found")
        cell.locator("[name=comment]").fill("my own view")
        with redrawn(page):
            cell.get_by_role("button").click()
        press(page, t("tab_search"), "link")
        page.locator("#filters summary").click()
        page.fill("[name=countries]", "ep")
        press(page, t("search"))
        assert {text[:2] for text in page.locator(".hit a").all_inner_texts()} == {"EP"}
        place = httpx.URL(page.url).path

    with serving(tmp_path / "log") as address:
        page.goto(f"{address}{place}/chart")
        expect(page.locator(".name")).to_have_text("<i>matter</i>")
        expect(cell).to_contain_text("my own view")
        with page.expect_download() as download:
            page.get_by_role("link", name="DOCX").click()
        text = "".join(docx.Document(download.value.path()).element.xpath("//w:t/text()"))
        own = {"en": ("The searcher's verdict", "Passage chosen"), "zh": ("检索人的判断", "段落由检索人选定")}[language]
        assert all(words in text for words in (*own, "my own view", "=the closest", "2020-09-10"))

        page.goto(f"{address}{place}")
        expect(page.locator("[id='feature-1.2'] [name=synonyms]")).to_have_value("flask, 冷板")
        other = page.context.new_page()
        other.goto(page.url)
        page.check("[name=undated]")
        expect(page.locator("#status")).to_have_text(t("saved"))
        other.select_option("[name=law]", "us")
        expect(other.locator("#error")).to_have_text(t("conflict"))
        page.goto(f"{address}/docs")
        expect(page.locator("#api")).to_contain_text("/api/search")
    faults += [line for line in (tmp_path / "log").read_text().splitlines() if not line.startswith("Embedding with")]
    assert (faults, hosts) == ([], {"127.0.0.1"})


def test_the_api_answers_as_the_commands_do(demo, plate, examples, cli_json, tmp_path):
    claims, named = ("--claims", examples / "claims-zh.txt"), ("--index", demo.name)
    body = {"claims": plate, "index": demo.name}
    with serving(tmp_path / "log") as address, httpx.Client(base_url=f"{address}/api", timeout=120) as client:
        assert client.post("/search", json=body | {"claim_numbers": "9"}).status_code == 400
        assert client.post("/search", json=body).json() == cli_json("search", *claims, *named)
        assert client.post("/claims", json={"claims": plate}).json() == cli_json("claims", claims[1])
        chart = client.post("/chart", json=body | {"references": ["CN199000001A"]}).json()
        assert chart == cli_json("chart", *claims, "--reference", "CN199000001A", *named)
        record = client.get("/publications/CN199000001A", params={"index": demo.name}).json()
        assert record == cli_json("show", "CN199000001A", *named)
        assert client.post("/search", json=body | {"index": "absent"}).status_code == 404


def test_schemathesis_finds_no_server_error(server, layout, examples, tmp_path):
    """The default index exists, so that generated requests reach the search."""
    if "patents" in esbench.list_indices():
        pytest.skip("this server has an index named patents, which is not the test's to use")
    esbench.ingest_files(examples / "patents.jsonl", "patents", **layout)
    try:
        esbench.Index().embed()
        with serving(tmp_path / "log") as address:
            options = [
                "--checks",
                "not_a_server_error",
                "--max-examples",
                "40",
                "--seed",
                "0",
                "--request-timeout",
                "120",
            ]
            run = subprocess.run(
                [BIN / "schemathesis", "run", f"{address}/openapi.json", *options], capture_output=True, text=True
            )
    finally:
        esbench.Index().delete()
    assert (run.returncode, (tmp_path / "log").read_text()) == (0, ""), run.stdout[-3000:]
