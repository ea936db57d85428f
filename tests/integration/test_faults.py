"""After each fault a rerun must give the records and passages of a clean ingest."""

import contextlib
import http.client
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

import esbench
from esbench.node import lifecycle
from esbench.node.cluster import cluster
from esbench.store import connection

pytestmark = pytest.mark.once
COUNT = 2500


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "pumps.jsonl"
    records = (
        {
            "publication_number": f"CN1991{n:05}A",
            "title": f"叶轮泵{n % 20}",
            "claims": "1.一种泵。",
            "publication_date": "2015-03-04",
        }
        for n in range(COUNT)
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture(scope="module")
def clean(server, corpus, contents):
    index = esbench.Index(f"test-{uuid.uuid4().hex[:12]}")
    esbench.ingest_files(corpus, index.name)
    index.embed()
    yield contents(index)
    index.delete()


def start(*arguments, **variables):
    command = [Path(sys.executable).with_name("esbench"), *arguments]
    # A shell's background job ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=os.environ | variables
    )


def await_writes(index, part, process, beyond=0):
    while process.poll() is None:
        with contextlib.suppress(esbench.ServerError):
            stats = index.client.indices.stats(index=f"esbench.{index.name}.{part}", metric="indexing")
            if stats["_all"]["primaries"].get("indexing", {}).get("index_total", 0) > beyond:
                return
        time.sleep(0.02)
    pytest.fail(f"the command ended before it could be stopped: {process.stdout.read()}")


@pytest.mark.parametrize("part", ["publications", "passages"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_stopped_ingest_is_completed_by_a_rerun(index, corpus, clean, contents, cli, part, how):
    process = start("ingest", corpus, "--index", index.name)
    await_writes(index, part, process)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[0]
    assert process.returncode and contents(index) != clean
    assert cli("ingest", corpus, "--index", index.name).exit_code == 0
    assert contents(index) == clean


def test_two_ingests_at_once_and_two_embed_workers(index, layout, corpus, clean, contents):
    ingests = [("ingest", corpus, "--no-vectors", *(f"--{name}={value}" for name, value in layout.items()))] * 2
    for commands in (ingests, [("embed", "--slice", "1/2"), ("embed", "--slice", "2/2")]):
        processes = [start(*command, "--index", index.name) for command in commands]
        assert [process.wait() for process in processes] == [0, 0]
    assert contents(index) == clean


def test_a_killed_reindex_is_cleared_by_cancel(index, corpus, clean, contents, cli):
    esbench.ingest_files(corpus, index.name)
    process = start("reindex", "--index", index.name, "--analyzer", "cjk")
    await_writes(index, "publications.2", process)
    process.kill()
    process.wait()
    assert "unfinished reindex" in cli("doctor").stdout
    assert cli("reindex", "--index", index.name, "--cancel").exit_code == 0
    index.embed()
    assert (index.status().analyzer, contents(index)) == ("ik", clean)


@pytest.mark.parametrize("part", ["publications", "passages"])
def test_a_read_only_index_is_named_and_a_rerun_completes_it(index, store, corpus, clean, contents, cli, part):
    store(json.loads(corpus.read_text().partition("\n")[0]))
    index.embed()
    index.client.indices.add_block(index=f"esbench.{index.name}.{part}", block="write")
    result = cli("ingest", corpus, "--index", index.name)
    assert (result.exit_code, "read-only" in result.stderr) == (1, True)
    assert f"{index.name} is read-only" in cli("doctor").stdout
    index.client.indices.put_settings(index=f"esbench.{index.name}.{part}", settings={"blocks.write": None})
    assert cli("ingest", corpus, "--index", index.name).exit_code == 0
    assert contents(index) == clean


def test_a_node_killed_during_an_ingest_comes_back_and_a_rerun_completes_it(own_home, corpus, clean, contents):
    variables = {"ESBENCH_HOME": str(own_home.home), "ESBENCH_URL": ""}
    index = esbench.Index("pumps", settings=own_home)
    esbench.start_node(own_home)
    process = start("ingest", corpus, "--index", "pumps", **variables)
    await_writes(index, "passages", process)
    psutil.Process(esbench.node_status(own_home).pid).kill()
    assert ("cannot be reached" in process.communicate()[0], process.returncode) == (True, 1)
    index = esbench.Index("pumps", settings=own_home)
    assert contents(index)[0] == clean[0]
    assert start("ingest", corpus, "--index", "pumps", **variables).wait() == 0
    assert contents(index) == clean


@contextlib.contextmanager
def proxy(index, meddle):
    """Settings that reach the real server through `meddle(path, body, forward)`, which gives status and answer."""
    node = next(iter(index.client.transport.node_pool.all())).config

    class Handler(BaseHTTPRequestHandler):
        def forward(self, body):
            with contextlib.closing(http.client.HTTPConnection(node.host, node.port)) as upstream:
                headers = {name: value for name, value in self.headers.items() if name.lower() != "content-length"}
                upstream.request(self.command, self.path, body or None, headers)
                response = upstream.getresponse()
                return response.status, json.loads(response.read())

        def answer(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, content = meddle(self.path, body, self.forward)
            with contextlib.suppress(ConnectionError):
                self.send_response_only(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("X-Elastic-Product", "Elasticsearch")
                self.end_headers()
                self.wfile.write(json.dumps(content).encode())

        do_GET = do_POST = do_PUT = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        password = index.settings.password or lifecycle.start(index.settings.home).password
        try:
            yield replace(index.settings, url=f"http://127.0.0.1:{server.server_port}", password=password)
        finally:
            server.shutdown()


def test_429s_time_outs_and_partly_failed_bulks_are_retried(index, corpus, clean, contents, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 5)
    busy = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "the queue is full"}}
    faults = {"publications": ["429", "partly", "late"], "passages": ["429", "partly", "late"]}

    def meddle(path, body, forward):
        left = next((left for part, left in faults.items() if f"{part}/_bulk" in path and body.count(b"\n") > 3), [])
        fault = left.pop() if left else None
        if fault == "429":
            return 429, busy
        if fault == "partly":
            first, second, *rest = body.splitlines(keepends=True)
            status, answer = forward(first + second)
            return status, {"items": answer["items"] + [{"index": busy}] * (len(rest) // 2)}
        answer = forward(body)
        time.sleep(6 if fault == "late" else 0)
        return answer

    with proxy(index, meddle) as settings:
        assert esbench.ingest_files(corpus, index.name, settings=settings).stored == COUNT
        esbench.Index(index.name, settings=settings).embed()
    assert not any(faults.values())
    assert contents(index) == clean


def test_a_document_that_the_server_refuses_is_a_reject_and_a_rerun_adds_it(index, corpus, clean, contents):
    def meddle(path, body, forward):
        return forward(body.replace(b'{"record":{"publication_number":"CN199100007A"', b'{"odd":{"number":""'))

    with proxy(index, meddle) as settings:
        report = esbench.ingest_files(corpus, index.name, settings=settings)
    assert (report.new, report.rejected) == (COUNT - 1, 1) and "CN199100007A" in report.rejects_file.read_text()
    assert esbench.ingest_files(corpus, index.name).new == 1
    assert contents(index)[0] == clean[0]


def test_a_second_ctrl_c_ends_an_ingest_whose_server_has_stalled(index, corpus):
    stalled, released = threading.Event(), threading.Event()

    def meddle(path, body, forward):
        if "_bulk" not in path:
            return forward(body)
        stalled.set()
        released.wait()
        return 503, {}

    with proxy(index, meddle) as settings:
        variables = {"ESBENCH_URL": settings.url, "ESBENCH_PASSWORD": settings.password}
        process = start("ingest", corpus, "--index", index.name, **variables)
        try:
            assert stalled.wait(60)
            process.send_signal(signal.SIGINT)
            assert "Ctrl-C again" in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            released.set()


def test_a_reindex_that_is_cancelled_as_it_begins_leaves_the_index_whole(index, store, contents):
    store({"publication_number": "CN199000101A", "title": "泵"})
    before = contents(index)

    def meddle(path, body, forward):
        if "_bulk" in path:
            esbench.cancel_reindex(index.name)
        return forward(body)

    with proxy(index, meddle) as settings, pytest.raises(esbench.ServerError, match="deleted"):
        esbench.reindex(index.name, analyzer="cjk", settings=settings)
    assert (index.status().analyzer, contents(index)) == ("ik", before)


@pytest.mark.parametrize("damage", [{"timed_out": True}, {"_shards": {"total": 2, "successful": 1, "failed": 1}}])
def test_a_partial_answer_is_an_error_and_never_a_shorter_list(demo, plate, damage):
    def meddle(path, body, forward):
        status, answer = forward(body)
        return status, answer | damage if b'"knn"' in body else answer

    with proxy(demo, meddle) as settings, pytest.raises(esbench.ServerError, match="could be missed"):
        esbench.Index(demo.name, settings=settings).search(plate)


def test_one_of_three_nodes_is_killed_during_an_ingest(
    home, server, corpus, records_file, clean, contents, monkeypatch
):
    monkeypatch.setenv("ESBENCH_HEAP", "512m")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        members = [Path(folder, name) for name in "abc"]
        with cluster(home, members) as nodes:
            url, password = ",".join(node.url for node in nodes), nodes[0].password
            settings = replace(server, url=url, password=password)
            copied, bare = (esbench.Index(name, settings=settings) for name in ("copied", "bare"))
            copied.client.cluster.health(wait_for_nodes="3")
            esbench.ingest_files(corpus, "bare", shards=3, replicas=0, settings=settings)
            arguments = ("ingest", corpus, "--index", "copied", "--shards", "3", "--replicas", "1")
            first = records_file(json.loads(corpus.read_text().partition("\n")[0]))
            esbench.ingest_files(first, "copied", shards=3, replicas=1, settings=settings)
            copied.client.cluster.health(wait_for_status="green")
            victim = psutil.Process(lifecycle.status(members[0]).pid)
            process = start(*arguments, ESBENCH_URL=url, ESBENCH_PASSWORD=password)
            await_writes(copied, "publications", process, beyond=1)
            victim.kill()
            assert process.poll() is None
            output = process.communicate()[0]
            assert start(*arguments, ESBENCH_URL=url, ESBENCH_PASSWORD=password).wait() == 0
            assert contents(copied) == clean
            assert len(copied.search("叶轮泵").hits) == 20
            with pytest.raises(esbench.ServerError):
                bare.search("叶轮泵")
            logs = "".join(path.read_text() for member in members for path in member.rglob("*.log"))
            assert logs and password not in output + logs


def test_a_search_waits_a_moment_for_a_shard_that_is_starting(demo):
    starting = [(503, {"error": {"type": "no_shard_available_action_exception"}})] * 2

    def meddle(path, body, forward):
        return starting.pop() if starting and "_search" in path else forward(body)

    with proxy(demo, meddle) as settings:
        assert esbench.Index(demo.name, settings=settings).status().publications == 40
    assert not starting


@pytest.mark.parametrize("sentences", [20, 200, 400])
def test_a_slow_embed_does_not_overwrite_the_passages_of_a_newer_text(
    index, other_index, store, records_file, contents, sentences
):
    old = {"publication_number": "CN199000101A", "title": "泵", "description": "叶轮绕轴转动。" * 200}
    new = old | {"description": "阀芯沿孔滑动。" * sentences, "publication_date": "2015-03-04"}
    store(old)
    waiting = [new]

    def meddle(path, body, forward):
        if "passages/_bulk" in path and waiting:
            store(waiting.pop(), replace=True)
            index.embed()
        return forward(body)

    with proxy(index, meddle) as settings:
        esbench.Index(index.name, settings=settings).embed()
    esbench.ingest_files(records_file(new), other_index.name)
    other_index.embed()
    assert not waiting and contents(index) == contents(other_index)


def test_an_embed_between_the_check_and_the_write_of_a_correction_leaves_no_mark(index, store, records_file):
    pump = {"publication_number": "CN199000101A", "title": "泵", "publication_date": "2022-01-01"}
    store(pump)
    index.embed()

    def meddle(path, body, forward):
        if "publications/_bulk" in path:
            assert index.embed().embedded == 1
        return forward(body)

    with proxy(index, meddle) as settings:
        esbench.ingest_files(records_file(pump | {"publication_date": "2015-03-04"}), index.name, settings=settings)
    assert index.status().embedded == 0


def test_a_worker_that_slept_through_a_reindex_stops(index, store):
    store({"publication_number": "CN199000101A", "title": "泵"})
    waiting = [True]

    def meddle(path, body, forward):
        if "passages" in path and "_search" in path and waiting and waiting.pop():
            esbench.reindex(index.name, shards=2)
        return forward(body)

    with proxy(index, meddle) as settings, pytest.raises(esbench.ServerError, match="replaced by a reindex"):
        esbench.Index(index.name, settings=settings).embed()
