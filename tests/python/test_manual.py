import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_snippets_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = "\n".join(re.findall("```python\n(.*?)```", (ROOT / page).read_text(), re.S))
    assert "App" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
