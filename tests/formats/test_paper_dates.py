import pytest

from esbench.formats.items import Notice, ReadOptions
from esbench.formats.papers import FoundPaper, read_papers
from esbench.patents.paper import PaperDate


def read(tmp_path, *dates, order=None):
    path = tmp_path / "papers.csv"
    path.write_text("title,date\n" + "".join(f"Gear pumps {n},{day}\n" for n, day in enumerate(dates)))
    items = list(read_papers([path], ReadOptions({}, None, order)))
    published = [item.paper.published for item in items if isinstance(item, FoundPaper)]
    return published, " ".join(item.message for item in items if isinstance(item, Notice))


@pytest.mark.parametrize("dates", [("07/02/2012", "25/03/2013"), ("02/07/2012", "03/25/2013")])
def test_the_other_dates_of_a_column_settle_the_order(tmp_path, dates):
    published, notes = read(tmp_path, *dates)
    assert published == [PaperDate(2012, 2, 7), PaperDate(2013, 3, 25)]
    assert dates[1] in notes


def test_a_date_of_unknown_order_keeps_its_year_and_is_reported(tmp_path):
    published, notes = read(tmp_path, "07.02.2012")
    assert published == [PaperDate(2012)] and "--date-order" in notes
    assert read(tmp_path, "07.02.2012", order="day-first") == ([PaperDate(2012, 2, 7)], "")


def test_a_span_of_days_or_months_keeps_what_is_certain(tmp_path):
    assert read(tmp_path, "24-27 Sept. 2019", "Jan.-Feb. 2019") == ([PaperDate(2019, 9), PaperDate(2019)], "")
