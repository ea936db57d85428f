import shutil
import tempfile
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import esbench
from esbench.node import build, java, lifecycle
from esbench.node.layout import Layout


@pytest.fixture(scope="module")
def own(home):
    """A second home, with a copy of the first one's server."""
    with lifecycle.locked(Layout.of(home)):
        server = build.build_server(Layout.of(home))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        shutil.copytree(server, Path(folder, "node", server.name))
        settings = esbench.Settings(Path(folder))
        yield settings
        esbench.stop_node(settings)


def test_two_starts_at_once_give_one_node(own):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(esbench.start_node, [own, own])
    assert (first.state, first.pid, first.url) == ("running", second.pid, second.url)


def test_the_node_is_private(own):
    status = esbench.start_node(own)
    process = psutil.Process(status.pid)
    listening = [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert process.uids().real != 0
    assert status.password_file.stat().st_mode & 0o077 == 0
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(status.url)


def test_a_killed_node_comes_back_with_its_records(own, records_file):
    esbench.ingest_files(records_file({"publication_number": "US99000101B2", "title": "Valve"}), "kept", settings=own)
    psutil.Process(esbench.node_status(own).pid).kill()
    assert esbench.Index("kept", settings=own).publication("US99000101B2").title == "Valve"
    assert esbench.stop_node(own)
    assert esbench.node_status(own).state == "stopped"


def test_without_java_or_a_way_to_get_it_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(java, "find_javas", lambda tools: [])
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", (tmp_path / "no-mirror").as_uri())
    with pytest.raises(esbench.SetupError, match=r"no Java.*install it"):
        esbench.start_node(esbench.Settings(tmp_path))
