"""What commands print besides their result: progress, notes and JSON."""

import json
import logging
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

_LOGGED_EVERY_SECONDS = 30


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()), err=True)


def show_log() -> None:
    log = logging.getLogger("esbench")
    log.handlers, log.propagate = [_Stderr()], False
    log.setLevel(logging.INFO)


def printable(text: str) -> str:
    """Spells out control characters, with which a file could command the terminal."""
    return "".join(c if c.isprintable() or c in "\n\u3000\xa0" else ascii(c)[1:-1] for c in text)


def show_notes(notes: Iterable[object]) -> None:
    for note in notes:
        click.echo(f"Note: {printable(str(note))}", err=True)


def show_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=1, default=str).encode(errors="backslashreplace"))


def show_facts(facts: dict[str, object]) -> None:
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        if value is not None:
            text = f"{value:,}" if type(value) is int else str(value)
            click.echo(f"{name.replace('_', ' '):<{width}}{printable(text)}")


@contextmanager
def _second_interrupt_ends() -> Iterator[None]:
    """Ctrl-C waits for the requests under way, which on a stalled server takes minutes."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        click.echo("Stopping after the work in hand; Ctrl-C again stops at once.", err=True)
        raise KeyboardInterrupt

    # A background job ignores Ctrl-C, and must go on doing so.
    before = signal.getsignal(signal.SIGINT)
    if before is signal.default_int_handler and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, before)


@contextmanager
def progress(label: str) -> Iterator[Callable[..., None]]:
    """A function to call with the count done, and the total if known. A log file gets a line now and then."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (label, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with _second_interrupt_ends(), bar:
        task, logged = bar.add_task(label, total=None), bar.get_time()

        def advance(done: int, total: int | None = None) -> None:
            nonlocal logged
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and bar.get_time() - logged > _LOGGED_EVERY_SECONDS:
                logged = bar.get_time()
                click.echo(f"{label}: {done:,}" + (f" of {total:,}" if total else ""), err=True)

        yield advance
