"""Models other than the default, and the precisions that they run in."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import esbench
from esbench.embed import torch_runtime
from esbench.embed.encoder import Encoder
from esbench.embed.model import DEFAULT_MODEL, locate, prepare, source_of

TEXTS = ["A gear pump with two helical rotors.", "一种带有凸台的液冷板，其流道呈蛇形。" * 12]
PROMPTS = {"query": "query: ", "document": "passage: "}


def least_cosine(one, other):
    return (one * other).sum(axis=1).min()


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A small model that pools by the mean, in a folder."""
    folder = tmp_path_factory.mktemp("model")
    torch_runtime.load(locate("sentence-transformers/all-MiniLM-L6-v2", None)[0], "cpu").save(str(folder))
    return folder


def set_prompts(folder, prompts, default=None):
    path = folder / "config_sentence_transformers.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"prompts": prompts, "default_prompt_name": default}))


def test_the_default_model_in_int8_agrees_with_float32(home, examples):
    texts = [json.loads(line)["abstract"] for line in (examples / "patents.jsonl").read_text("utf-8").splitlines()]
    runtime = Encoder(prepare(DEFAULT_MODEL, home), home).runtime
    expected = torch_runtime.load(locate(DEFAULT_MODEL, None)[0], "cpu").encode(texts, normalize_embeddings=True)
    assert "int8" in runtime.name and least_cosine(runtime.encode(texts, ""), expected) >= 0.99


def test_a_default_prompt_serves_queries_and_documents(small, home):
    set_prompts(small, {"retrieval": "Find: "}, default="retrieval")
    model = prepare(str(small), home)
    set_prompts(small, {})
    assert (model.query_prompt, model.document_prompt) == ("Find: ", "Find: ")


@pytest.mark.once
def test_a_change_to_a_model_with_prompts_and_then_to_its_prompts(small, index, store):
    store({"publication_number": "US99000101B2", "title": "Gear pump"})
    set_prompts(small, PROMPTS)
    index.embed()
    status = esbench.reindex(index.name, model=str(small))
    assert (status.model, status.embedded) == (str(small), 1)
    encoder, original = index.encoder(), torch_runtime.load(small, "cpu")
    for ours, name in ((encoder.encode_queries, "query"), (encoder.encode_documents, "document")):
        assert least_cosine(ours(TEXTS[:1]), original.encode(TEXTS[:1], prompt_name=name)) >= 0.99
    assert least_cosine(encoder.encode_queries(TEXTS[:1]), encoder.encode_documents(TEXTS[:1])) < 0.99
    assert index.search("a pump with gears", mode="dense").hits
    assert source_of(encoder.model, index.settings.home) == small
    set_prompts(small, {})
    with pytest.raises(esbench.SetupError, match="has changed"):
        source_of(encoder.model, index.settings.home)
    with pytest.raises(esbench.StoreError, match="other weights or settings"):
        index.embed(model=f"{small}/")


def test_half_precision_is_kept_where_it_agrees_and_serves_several_threads(small):
    runtime = torch_runtime.TorchRuntime(small, "cpu", torch.bfloat16)
    expected = torch_runtime.load(small, "cpu").encode(TEXTS, prompt="")
    with ThreadPoolExecutor(3) as pool:
        cosines = pool.map(lambda _: least_cosine(runtime.encode(TEXTS, ""), expected), range(3))
    assert runtime.name == "torch in bfloat16 on cpu" and min(cosines) >= 0.99


def test_a_model_that_overflows_in_half_precision_runs_in_float32(small, tmp_path):
    model = torch_runtime.load(small, "cpu")
    with torch.no_grad():
        next(model.parameters()).mul_(1e6)
    model.save(str(tmp_path))
    assert torch_runtime.TorchRuntime(tmp_path, "cpu", torch.float16).name == "torch in float32 on cpu"
