"""Patent files to one file of records, with no server."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from esbench.arguments import PathLike, path_list
from esbench.errors import InputError
from esbench.formats.items import DateOrder, Found, Item, ReadOptions, Rejected
from esbench.formats.reading import read_paths
from esbench.formats.record_files import checked_output, is_record_file, replacing_file
from esbench.formats.rejects import RejectsFile
from esbench.patents.publication import Publication

_log = logging.getLogger("esbench")
_LOGGED_REJECTS = 20


@dataclass(frozen=True)
class Conversion:
    """What `convert` wrote. Of the `records`, some had no publication number and are kept under another name."""

    output: Path
    records: int
    under_application_number: int
    under_file_name: int
    rejected: int
    rejects: Path | None


def convert(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    rejects: PathLike | None = None,
    progress: Callable[[int], object] | None = None,
) -> Conversion:
    """Write every record in the files, folders and archives at `paths` to a `.jsonl` or `.parquet` file, as read.

    What cannot be read is listed in `rejects`, by default beside the output. An existing output is replaced only once
    the new one is whole; if no record can be read, `InputError` is raised. `progress` is given the count so far.
    """
    sources = path_list(paths)
    output = Path(output)
    rejects_path = Path(rejects) if rejects else output.with_name(f"{output.stem}.rejects.jsonl")
    _check(sources, output, rejects_path)
    counts: Counter[str] = Counter()
    with replacing_file(output) as (draft, write):
        items = read_paths(sources, ReadOptions(columns or {}, encoding, date_order), skip=(output.resolve(), draft))
        with RejectsFile(rejects_path) as rejected:
            write(_publications(items, rejected, counts, progress))
        if not counts:
            advice = f"see the causes in {rejected.path}" if rejected.path else "give files that hold patents"
            raise InputError(f"No record could be read, so {output} was not written; {advice}.")
    return Conversion(
        output, counts.total(), counts["application_number"], counts["file_name"], rejected.count, rejected.path
    )


def _check(sources: Sequence[Path], output: Path, rejects: Path) -> None:
    target = checked_output(output).resolve()
    if rejects.resolve() == target:
        raise InputError(f"{output} cannot hold both the records and the rejects; give another --rejects.")
    for source in map(Path.resolve, sources):
        # A run over the folder that holds its own earlier output is a rerun, and may replace that.
        if source == target or (source in target.parents and target.exists() and not is_record_file(target)):
            raise InputError(f"{output} is among the files to read, and would be lost; give another --output.")


def _publications(
    items: Iterable[Item], rejected: RejectsFile, counts: Counter[str], progress: Callable[[int], object] | None
) -> Iterator[Publication]:
    for item in items:
        if isinstance(item, Found):
            counts[item.publication.identified_by] += 1
            yield item.publication
            if progress:
                progress(counts.total())
        elif isinstance(item, Rejected):
            rejected.add(item)
            # A file that is lost whole is always named. Its rows would drown the rest.
            if rejected.count <= _LOGGED_REJECTS or not item.place:
                _log.warning("Rejected %s: %s", item.where, item.cause)
        else:
            _log.warning("%s: %s", item.file, item.message)
