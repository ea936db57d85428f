"""Converting a 1 GB weekly file, made of the sample grants under new numbers, against a bare lxml pass."""

import itertools
import re
import sys
import tempfile
from pathlib import Path

from figures import DATA, ESBENCH, met, process, publish

SIZE = 10**9
BARE = """import sys
from lxml import etree
parser, rest = etree.XMLParser(resolve_entities=False, huge_tree=True), b""
with open(sys.argv[1], "rb") as file:
    while block := file.read(1 << 20):
        *whole, rest = (rest + block).split(b"</us-patent-grant>")
        for text in whole:
            etree.fromstring(text.lstrip() + b"</us-patent-grant>", parser)"""


def main():
    texts = (path.read_bytes() for path in sorted((DATA / "formats").rglob("*.xml")))
    parts = (b"<?xml version" + part for text in texts for part in text.split(b"<?xml version")[1:])
    grants = [part for part in parts if part.rstrip().endswith(b"</us-patent-grant>")]
    with tempfile.TemporaryDirectory() as folder:
        weekly, output = Path(folder, "weekly.xml"), Path(folder, "records.jsonl")
        with weekly.open("wb") as file:
            for count, grant in enumerate(itertools.cycle(grants), 1):
                file.write(re.sub(rb"<doc-number>\w+", b"<doc-number>%d" % (9_000_000 + count), grant, count=1))
                if file.tell() >= SIZE:
                    break
        bare, _ = process(sys.executable, "-c", BARE, weekly)
        ours, memory = process(ESBENCH, "convert", weekly, "--output", output)
        with output.open("rb") as records:
            assert sum(1 for _ in records) == count
    rows = [
        [
            f"Time for {count:,} grants",
            f"{ours:.0f} s, {ours / bare:.1f} times lxml's",
            "5 times",
            met(ours <= 5 * bare),
        ],
        ["Peak memory", f"{memory:.0f} MB", "500 MB", met(memory < 500)],
    ]
    publish("weekly_file", ["", "Measured", "Target, at most", "Met"], rows, timed=True)


if __name__ == "__main__":
    main()
