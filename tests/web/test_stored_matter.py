import json
import sqlite3
from pathlib import Path

from esbench.web.matters import Matters


def within(old, new):
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def test_a_matter_of_schema_1_opens_and_saves_whole(tmp_path):
    """A matter is stored as its classes' fields, so renaming one needs a migration. The sample is of the examples."""
    content = Path(__file__).with_name("matter-1.json").read_bytes()
    database = sqlite3.connect(tmp_path / "matters.sqlite", isolation_level=None)
    database.execute("CREATE TABLE matters (id TEXT PRIMARY KEY, version, name, saved, content)")
    database.execute("INSERT INTO matters VALUES ('a', 1, 'Plate', '2026-12-26', ?)", (content,))
    database.execute("PRAGMA user_version = 1")
    matters = Matters(tmp_path)
    matter, version = matters.open("a")
    assert len(matter.edits()) == 2
    matters.save("a", version, matter)
    assert within(json.loads(content), json.loads(database.execute("SELECT content FROM matters").fetchone()[0]))
