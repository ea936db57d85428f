"""Launch one node from a built server."""

import os
import secrets
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from esbench.node import account, processes
from esbench.node.config import write_config
from esbench.node.failures import failure
from esbench.node.java import Java
from esbench.node.layout import Layout
from esbench.node.steps import succeeds, workspace


@dataclass(frozen=True)
class Runtime:
    """What a node runs on. Several nodes can share one."""

    server: Path
    java: Java
    heap_megabytes: int


def ensure_secrets(layout: Layout, runtime: Runtime) -> None:
    """Make the password and the keys, unless all are there. The password comes last, as the sign that they are."""
    layout.config.mkdir(exist_ok=True)
    layout.config.chmod(0o755)
    if all(file.is_file() and file.stat().st_size for file in (layout.password, *layout.secrets)):
        layout.password.chmod(0o600)
        return
    layout.password.unlink(missing_ok=True)
    password = secrets.token_hex(24)
    with workspace(layout) as folder:
        draft = Layout(folder)
        draft.config.mkdir()
        (draft.config / "elasticsearch.yml").touch()
        draft.password.write_text(password, encoding="utf-8")
        keytool = [str(runtime.java.home / "bin" / "keytool"), "-alias", "node", "-keystore", str(draft.transport_key)]
        keytool += ["-storepass:file", str(draft.password)]
        names = ["bootstrap.password", "xpack.security.transport.ssl.keystore.secure_password"]
        env = {**_environment(draft, runtime), "ES_TMPDIR": str(folder)}
        for command in (
            # It starts in the past, so that a clock that is put right does not undo it.
            [
                *keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=esbench",
                "-startdate",
                "-1y",
                "-validity",
                "36500",
            ],
            [*keytool, "-exportcert", "-rfc", "-file", str(draft.transport_certificate)],
            [*_script(runtime, "elasticsearch-keystore"), "add", "--stdin", "--force", *names],
        ):
            if not succeeds(command, layout.start_log, env, folder, answers=f"{password}\n" * len(names)):
                raise failure("The local Elasticsearch could not be given a password", layout.start_log)
        for made, place in zip((*draft.secrets, draft.password), (*layout.secrets, layout.password), strict=True):
            made.chmod(0o600)
            made.replace(place)


def launch(layout: Layout, runtime: Runtime, settings: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Run the launcher, which ends once the server listens or has failed. The node must have its secrets."""
    mark = processes.mark(layout)
    write_config(layout, settings, [f"-Xms{runtime.heap_megabytes}m", f"-Xmx{runtime.heap_megabytes}m", mark])
    shutil.rmtree(layout.temporary, ignore_errors=True)
    for folder in layout.written_by_server:
        folder.mkdir(exist_ok=True)
    for path in (*layout.written_by_server, *layout.secrets):
        account.hand_over(path)
    layout.ports.unlink(missing_ok=True)
    command = [*_script(runtime, "elasticsearch"), "--daemonize"]
    with layout.start_log.open("wb") as log:
        return subprocess.Popen(
            account.as_server(command, [layout.root, runtime.server, runtime.java.home]),
            env={**_environment(layout, runtime), "CLI_JAVA_OPTS": mark},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # The node outlives this command, its terminal and its Ctrl-C.
            start_new_session=True,
        )


def _script(runtime: Runtime, name: str) -> list[str]:
    return [shutil.which("bash") or "/bin/bash", str(runtime.server / "bin" / name)]


def _environment(layout: Layout, runtime: Runtime) -> dict[str, str]:
    """None of the caller's variables, which may hold secrets or options meant for another Java program."""
    return {
        "PATH": os.pathsep.join([os.defpath, *os.get_exec_path()]),
        "LC_ALL": "C.UTF-8",
        "ES_JAVA_HOME": str(runtime.java.home),
        "ES_PATH_CONF": str(layout.config),
        "ES_TMPDIR": str(layout.temporary),
    }
