"""The examples of docs/python.md."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import life_explorer as life

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
SCRIPTS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("text", [MANUAL, life.__doc__], ids=["manual", "module"])
def test_the_sessions_show_what_happens(text: str) -> None:
    examples = doctest.DocTestParser().get_doctest(text, {}, "examples", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 < attempted


@pytest.mark.parametrize("script", SCRIPTS, ids=["snark", "dask"])
def test_a_script_prints_its_last_comment(script: str) -> None:
    Path("script.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "script.py"], text=True)
    assert printed == script.rpartition("# ")[2]
