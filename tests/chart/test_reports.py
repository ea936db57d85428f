import json

import docx
import openpyxl
import pytest
from lxml import html

import esbench
from esbench.patents.publication import Publication

TITLES = ["=HYPERLINK(A1)", "<script>alert(1)</script>", "<r><t>x</t></r>", "{{ 7 * 7 }}"]


@pytest.fixture(scope="module")
def chart():
    references = [
        Publication(f"US9900010{n}B2", title, description="[0007] A <b>valve</b> \x01 & spring.")
        for n, title in enumerate(TITLES)
    ]
    claims = "1. A valve comprising a spring.\n2. =1+1 " + "long words " * 4000
    return esbench.chart_claims(claims, references, words_only=True)


def text_of(path):
    if path.suffix == ".html":
        page = html.parse(path).getroot()
        assert not page.xpath("//script | //b | //*[@src] | //link")
        return page.text_content()
    if path.suffix == ".docx":
        return "".join(docx.Document(path).element.xpath("//w:t/text()"))
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    return "".join(cell.value for cell in cells)


@pytest.mark.parametrize("form", ["html", "docx", "xlsx"])
@pytest.mark.parametrize(("language", "words"), [("en", "not legal advice"), ("zh", "不构成法律意见")])
def test_patent_text_stays_text_and_none_is_cut(chart, tmp_path, form, language, words):
    esbench.write_report(path := tmp_path / f"report.{form}", chart, language=language)
    text = text_of(path)
    for wanted in (*TITLES, words, "[0007]", "A <b>valve</b>", chart.claims.claim(2).text):
        assert wanted in text


def test_the_json_report_has_a_format_version(chart, tmp_path):
    esbench.write_report(tmp_path / "report.json", chart)
    record = json.loads((tmp_path / "report.json").read_bytes())
    assert (record["format_version"], len(record["chart"]["references"])) == (1, 4)


def test_an_unknown_format_is_refused_before_any_search(cli):
    assert "end it in .html" in cli("search", "--claims", "absent.txt", "--report", "report.pdf").stderr
