"""`index-1.jsonl` holds the requests that wrote a small index of format 1. It must never be written again."""

import json
from pathlib import Path

import pytest

import esbench


@pytest.fixture
def stored(index):
    text = Path(__file__).with_name("index-1.jsonl").read_text("utf-8").replace("format-1", index.name)
    for request in map(json.loads, text.splitlines()):
        if "create" in request:
            index.client.indices.create(index=request["index"], body=request["create"])
        else:
            assert not index.client.bulk(index=request["index"], operations=request["bulk"], refresh=True)["errors"]
    return index


@pytest.mark.once
@pytest.mark.parametrize("rebuilt", [False, True])
def test_an_index_of_format_1_opens_whole(stored, rebuilt):
    if rebuilt:
        esbench.reindex(stored.name)
    status = stored.status()
    assert (status.publications, status.embedded, status.papers, stored.embed().embedded) == (2, 2, 1, 0)
    assert stored.publication("201410000001.5").applicants == ("示例电池公司",)
    result = stored.search("一种液冷板，设有扰流凸台。", before="2016-01-01", papers=stored.name)
    assert [(hit.publication.label, set(hit.ranks)) for hit in result.hits] == [
        ("CN199000101A", {"bm25", "summary", "dense"})
    ]
    assert [hit.publication.title for hit in result.papers] == ["液冷板扰流凸台的传热"]
