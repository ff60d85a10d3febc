"""The `life` command that comes with the wheel."""

import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import life_explorer as life

PROGRAM = Path(sysconfig.get_path("scripts")) / "life"


def run(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *words], capture_output=True, encoding="utf-8", check=False)


def test_it_runs_in_an_empty_folder_with_its_own_exit_codes() -> None:
    assert "49,949 x 49,973" in run("run", "rpentomino.rle", "--gens", "100000").stdout
    assert run("--version").stdout.split()[1] == life.__version__
    calls = ["info", "missing.rle"], ["nonsense"], ["diff", "glider", "block"]
    assert [run(*words).returncode for words in calls] == [1, 2, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="no such signal can be sent there")
def test_it_handles_its_own_signals() -> None:
    words = ["run", "glider", "--gens", "1e15", "--every", "1", "--csv"]
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == 143
