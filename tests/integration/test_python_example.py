import re
from pathlib import Path

import pytest


@pytest.mark.once
def test_the_manuals_example_runs(index, tmp_path, capsys):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1].replace("my-first-index", index.name), {})
    assert "CN199000001" in capsys.readouterr().out
    assert (tmp_path / "report.docx").exists()
