"""The user that the server runs as. Elasticsearch refuses root, so root's node runs as `nobody`.

Root runs this file as a script, to become that user. It imports only the standard library, and all of it at the top,
because Python's own folder may be out of sight by the end.
"""

import ctypes
import json
import os
import stat
import sys
from collections.abc import Sequence
from pathlib import Path

NOBODY = 65534

_CLONE_NEWNS = 0x20000
_MS_BIND, _MS_REC, _MS_SLAVE = 0x1000, 0x4000, 0x80000


def server_uid() -> int:
    return os.geteuid() or NOBODY


def hand_over(path: Path) -> None:
    """Make a file or folder the server's, and closed to other users."""
    uid = server_uid()
    path.chmod(0o700 if path.is_dir() else 0o600)
    if path.stat().st_uid == uid:
        return
    # A copied home has new owners throughout. The top goes last, as the sign that the rest is done.
    for entry in (*path.rglob("*"), path):
        os.chown(entry, uid, uid, follow_symlinks=False)


def as_server(command: Sequence[str], folders: Sequence[Path]) -> list[str]:
    """The command that runs `command` as the server's user, with `folders` in its reach."""
    if os.geteuid():
        return list(command)
    return [sys.executable, "-I", "-S", __file__, json.dumps([str(folder) for folder in folders]), *command]


def _closed_parent(folder: Path) -> Path | None:
    for parent in reversed(folder.parents):
        found = parent.stat()
        if not found.st_mode & (stat.S_IXUSR if found.st_uid == NOBODY else stat.S_IXOTH):
            return parent
    return None


def _bring_into_reach(closed: dict[Path, Path]) -> None:
    """In a mount namespace of this process's own, replace each closed parent by one that holds only its folders.

    No permission changes, paths stay the same, and whatever else lies in such a parent stays out of the server's sight.
    """
    libc = ctypes.CDLL(None, use_errno=True)

    def check(result: int) -> None:
        if result:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def mount(source: str, target: Path, kind: bytes | None, flags: int, options: bytes | None = None) -> None:
        check(libc.mount(os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), options))

    check(libc.unshare(_CLONE_NEWNS))
    mount("none", Path("/"), None, _MS_REC | _MS_SLAVE)
    handles = {folder: os.open(folder, os.O_RDONLY) for folder in sorted(closed)}
    for parent in set(closed.values()):
        mount("tmpfs", parent, b"tmpfs", 0, b"mode=755,size=1m")
    for folder, handle in handles.items():
        folder.mkdir(parents=True, exist_ok=True)
        mount(f"/proc/self/fd/{handle}", folder, None, _MS_BIND | _MS_REC)


def _run_as_nobody(folders: list[Path], command: list[str]) -> None:
    os.umask(0o022)
    if closed := {folder: parent for folder in folders if (parent := _closed_parent(folder))}:
        try:
            _bring_into_reach(closed)
        # Only Linux has `unshare`, and a container's root is seldom allowed it.
        except (OSError, AttributeError):
            sys.exit(f"nobody cannot enter {next(iter(closed.values()))}")
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    os.execv(command[0], command)


if __name__ == "__main__":
    _run_as_nobody([Path(folder) for folder in json.loads(sys.argv[1])], sys.argv[2:])
