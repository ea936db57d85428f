"""The servers that the integration suite runs on, and the example index on each."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pytest

import esbench
from esbench.node import build, lifecycle
from esbench.node.cluster import cluster
from esbench.node.layout import Layout
from esbench.settings import Settings
from esbench.store.connection import connect

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def home():
    """Kept between runs, so that the server is built and the model is prepared only once."""
    return Path(os.environ.get("ESBENCH_HOME") or Path(tempfile.gettempdir(), f"esbench-tests-{os.getuid()}"))


@pytest.fixture(scope="module")
def own_home(home):
    """The settings of a second home, with a copy of the first one's server, and its models."""
    with lifecycle.locked(Layout.of(home)):
        server = build.build_server(Layout.of(home))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        shutil.copytree(server, Path(folder, "node", server.name))
        Path(folder, "models").symlink_to(home / "models")
        settings = esbench.Settings(Path(folder))
        yield settings
        esbench.stop_node(settings)


@contextlib.contextmanager
def local(home):
    was_running = lifecycle.status(home).state != "stopped"
    lifecycle.start(home)
    yield {}
    if not was_running:
        lifecycle.stop(home)


@contextlib.contextmanager
def container(home):
    if not shutil.which("docker") or subprocess.run(["docker", "info"], capture_output=True).returncode:
        pytest.skip("no Docker daemon answers; .ci/docker-daemon starts one")
    os.environ["TESTCONTAINERS_RYUK_DISABLED"] = "true"
    from testcontainers.core.container import DockerContainer

    base = ["--base", image] if (image := os.environ.get("ESBENCH_TEST_BASE_IMAGE")) else []
    pack = [sys.executable, ROOT / "docker" / "pack.py", "--tag", "esbench-test-node", *base]
    subprocess.run(pack, check=True, env=os.environ | {"ESBENCH_HOME": str(home)})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, password = f"http://127.0.0.1:{port}", secrets.token_hex(8)
    node = DockerContainer("esbench-test-node").with_kwargs(network_mode="host")
    with node.with_env("ESBENCH_PASSWORD", password).with_command(f"-Ehttp.port={port}"):
        for _ in range(180):
            with contextlib.suppress(esbench.ServerError):
                connect(Settings(home, url, password=password)).cluster.health(wait_for_status="yellow")
                break
            time.sleep(1)
        else:
            pytest.fail(f"the container did not answer: {node.get_logs()}")
        yield {"URL": url, "PASSWORD": password}


@contextlib.contextmanager
def three_nodes(home):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with cluster(home, [Path(folder, name) for name in "abc"]) as nodes:
            yield {"URL": ",".join(node.url for node in nodes), "PASSWORD": nodes[0].password}


SERVERS = {"local": local, "container": container, "cluster": three_nodes}
CHOSEN = os.environ.get("ESBENCH_TEST_SERVERS", "local,container").split(",")


def pytest_collection_modifyitems(items):
    def is_repeat(item):
        server = getattr(item, "callspec", None) and item.callspec.params.get("server")
        return item.get_closest_marker("once") and server not in (None, CHOSEN[0])

    items[:] = [item for item in items if not is_repeat(item)]


@pytest.fixture(scope="session", params=CHOSEN)
def server(request, home):
    """The settings of a running server. The `ESBENCH_*` variables name the same one, for the `cli` fixture."""
    with SERVERS[request.param](home) as variables, pytest.MonkeyPatch.context() as patch:
        for name in ("URL", "USER", "PASSWORD", "API_KEY", "CA_FILE", "INDEX", "MODEL"):
            patch.delenv(f"ESBENCH_{name}", raising=False)
        for name, value in {"HOME": str(home), **variables}.items():
            patch.setenv(f"ESBENCH_{name}", value)
        yield Settings.from_environment()


@pytest.fixture(scope="session")
def layout(server):
    """On a cluster, indices get shards and replicas."""
    return {"shards": 3, "replicas": 1} if "," in (server.url or "") else {}


@contextlib.contextmanager
def temporary_index():
    index = esbench.Index(f"test-{uuid.uuid4().hex[:12]}")
    yield index
    with contextlib.suppress(esbench.StoreError):
        index.delete()


@pytest.fixture
def index(server):
    """An index that does not exist yet."""
    with temporary_index() as index:
        yield index


@pytest.fixture
def other_index(server):
    with temporary_index() as index:
        yield index


@pytest.fixture(scope="session")
def contents():
    """Every record of an index, and the id and place of every passage."""

    def read(index):
        index.client.indices.refresh(index=f"esbench.{index.name}.*")

        def hits(part, **body):
            found = index.client.search(
                index=f"esbench.{index.name}.{part}", size=10_000, ignore_unavailable=True, **body
            )
            return found["hits"]["hits"]

        records = {hit["_id"]: hit["_source"]["record"] for hit in hits("publications")}
        return records, {hit["_id"]: hit["fields"] for hit in hits("passages", docvalue_fields=["place", "published"])}

    return read


@pytest.fixture(scope="session")
def plate(examples):
    return (examples / "claims-zh.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def bottle(examples):
    return (examples / "claims-en.txt").read_text("utf-8")


@pytest.fixture
def store(index, layout, records_file):
    """Ingest records into `index`."""
    return lambda *records, **options: esbench.ingest_files(records_file(*records), index.name, **layout | options)


@pytest.fixture(scope="session")
def demo(server, layout, examples):
    """The examples, with vectors. No test changes it."""
    with temporary_index() as index:
        esbench.ingest_files(examples / "patents.jsonl", index.name, **layout)
        index.embed()
        yield index
