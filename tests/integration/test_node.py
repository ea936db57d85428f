import hashlib
import json
import secrets
import time
import urllib.error
import urllib.request
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

import esbench
from esbench.node import java
from esbench.node.layout import Layout


def test_two_starts_at_once_give_one_node(own_home):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(esbench.start_node, [own_home, own_home])
    assert (first.state, first.pid, first.url) == ("running", second.pid, second.url)


def test_the_node_is_private(own_home):
    status = esbench.start_node(own_home)
    process = psutil.Process(status.pid)
    listening = [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert process.uids().real != 0
    assert status.password_file.stat().st_mode & 0o077 == 0
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(status.url)


def test_rights_on_its_own_indices_are_all_that_esbench_needs(own_home, records_file):
    password, salt = f"密码{secrets.token_hex(8)}", secrets.token_bytes(32)
    hashed = b"$".join(map(b64encode, (salt, hashlib.pbkdf2_hmac("sha512", password.encode(), salt, 10_000, 32))))
    role = {"indices": [{"names": ["esbench.*"], "privileges": ["all"]}]}
    url, config = esbench.start_node(own_home).url, Layout.of(own_home.home).config
    (config / "roles.yml").write_text(f"searcher: {json.dumps(role)}\n")
    (config / "users_roles").write_text("searcher:searcher\n")
    (config / "users").write_text(f"searcher:{{PBKDF2}}10000${hashed.decode()}\n")
    settings = replace(own_home, url=url, user="searcher", password=password)
    # The node reads these files again every five seconds.
    for _ in range(60):
        with suppress(esbench.ServerError):
            esbench.ingest_files(
                records_file({"publication_number": "US99000101B2", "title": "Valve"}), "own", settings=settings
            )
            break
        time.sleep(0.5)
    esbench.reindex("own", shards=5, settings=settings)
    assert esbench.Index("own", settings=settings).search("A valve.").hits
    states = {check.name: check.state for check in esbench.check_setup(settings)}
    assert states["server"] == "warning" and "failed" not in states.values()


def test_a_stopped_node_says_so(own_home):
    esbench.start_node(own_home)
    assert esbench.stop_node(own_home)
    assert esbench.node_status(own_home).state == "stopped"


def test_without_java_or_a_way_to_get_it_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(java, "find_javas", lambda tools: [])
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", (tmp_path / "no-mirror").as_uri())
    with pytest.raises(esbench.SetupError, match=r"no Java.*install it"):
        esbench.start_node(esbench.Settings(tmp_path))
