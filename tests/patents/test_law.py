from datetime import date

import pytest

from esbench import InputError
from esbench.patents.law import CriticalDates, standing_of
from esbench.patents.publication import Publication

BOTH, NOVELTY = ("新颖性", "创造性"), ("新颖性",)


def judge(number, published, filed=None, *, law, before="2020-06-16", priority=None, claimed=None, **facts):
    day = lambda text: text and date.fromisoformat(text)  # noqa: E731
    dates = {"publication_date": day(published), "filing_date": day(filed), "priority_date": day(claimed)}
    return standing_of(Publication(number, **dates, **facts), CriticalDates(day(before), day(priority), law))


@pytest.mark.parametrize(
    ("law", "number", "grounds"),
    [
        ("cn", "CN211473762U", NOVELTY),
        ("cn", "WO2020200001A1", NOVELTY),
        ("cn", "US20200300001A1", ()),
        ("ep", "EP3700001A1", NOVELTY),
        ("ep", "CN211473762U", ()),
        ("us", "US20200300001A1", BOTH),
        ("us", "WO2020200001A1", BOTH),
        ("us", "EP3700001A1", ()),
        ("none", "CN211473762U", ()),
    ],
)
def test_an_earlier_filing_counts_by_its_office_and_the_law(law, number, grounds):
    assert judge(number, "2020-09-11", "2019-12-01", law=law).grounds == grounds


def test_the_same_day_is_not_earlier():
    assert not judge("CN211473762U", "2020-06-16", law="none").grounds
    assert not judge("CN211473762U", "2020-09-11", "2020-06-16", law="cn").grounds


@pytest.mark.parametrize(("law", "fact"), [("cn", "national"), ("ep", "165")])
def test_a_wo_names_the_fact_that_it_depends_on(law, fact):
    assert fact in " ".join(map(str, judge("WO2020200001A1", "2020-09-11", "2019-12-01", law=law).conditions))


def test_foreign_priority_counts_only_from_the_aia_on():
    facts = {"law": "us", "priority_numbers": ("JP2009000001",)}
    assert judge("US9000001B2", "2021-06-01", "2020-09-01", claimed="2019-09-01", **facts).grounds == BOTH
    assert not judge(
        "US9000001B2", "2012-06-01", "2010-09-01", claimed="2009-09-01", before="2010-06-16", **facts
    ).grounds


@pytest.mark.parametrize(
    ("filed", "language", "grounds"), [("2001-01-05", "en", BOTH), ("2001-01-05", "de", ()), ("2000-11-28", "en", ())]
)
def test_a_wo_before_the_aia_must_be_recent_and_in_english(filed, language, grounds):
    assert (
        judge("WO2002000001A1", "2002-06-01", filed, law="us", before="2002-01-01", language=language).grounds
        == grounds
    )


def test_publication_in_the_priority_year_is_marked():
    standing = judge("JP2020000001A", "2019-08-01", law="cn", priority="2019-08-01")
    assert (standing.category, standing.grounds) == ("P", BOTH)
    assert "priority fails" in str(standing.conditions[0])


def test_the_old_one_year_bar_holds_despite_priority():
    standing = judge("JP2009000001A", "2009-05-01", law="us", before="2010-06-16", priority="2009-04-01")
    assert (standing.category, standing.conditions) == ("prior", ())


def test_a_missing_date_is_unknown_not_late():
    assert judge("CN211473762U", None, law="cn").category == "undated"
    assert judge("CN211473762U", "2020-09-11", law="cn").category == "undated"


def test_a_priority_after_the_filing_date_is_refused():
    with pytest.raises(InputError, match="after the filing date"):
        CriticalDates(date(2020, 1, 1), date(2021, 1, 1))
