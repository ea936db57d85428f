import pytest


@pytest.fixture
def cases_file(records_file):
    """Cases from dicts of `id` and any of `all`, `core`, `secondary`, `novelty` and `inventive`."""

    def case(id, all=(), core=None, secondary=None, novelty=None, inventive=None, **columns):
        return {
            "data_id": id,
            "country": "CN",
            "apdt": 20200616,
            "claims": "1.一种阀。",
            "invalid_evdience_patent": list(all),
            "invalid_evdience_patent_role": {"primary_reference": core, "secondary_reference": secondary},
            "invalid_evdience_patent_legal_basis": {"新颖性": novelty, "创造性": inventive},
            **columns,
        }

    return lambda *cases: records_file(*(case(**each) for each in cases), name="cases.jsonl")
