"""Running `life` and its peers once.

`life` and bgolly are timed as whole processes. lifelib times itself from loading the file to the
population, so its start-up and compilation are free.
"""

import json
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from workloads import Workload

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
CACHE = PROJECT / "target" / "peers"
GOLLY = Path("/usr/share/golly")
PEER_MEGABYTES = 8000


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_megabytes: float
    output: str


def measure(*command: object) -> Run:
    peak = CACHE / "peak"
    words = [str(word) for word in ("time", "-f%M", "-o", peak, *command)]
    start = time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True, cwd=CACHE, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stderr[-500:]}")
    last_line = done.stdout.strip().rpartition("\n")[2]
    return Run(seconds, int(peak.read_text()) / 1024, last_line)


def lifelib_python() -> Path:
    home = CACHE / "lifelib"
    if not (home / "ready").exists():
        measure(sys.executable, "-m", "venv", home)
        measure(home / "bin/pip", "install", "python-lifelib==2.5.6", "numpy")
        (home / "ready").touch()
    return home / "bin/python"


def lifelib_tiles(rule: str) -> Path:
    program = CACHE / f"tiles-{rule}"
    if not program.exists():
        script = f"import lifelib; lifelib.reset_tree('{rule}'); print(lifelib.lifelib_dir)"
        headers = measure(lifelib_python(), "-c", script).output
        flags = ["-O3", "-march=native", "-std=c++14", "-pthread", "-I", headers]
        measure("g++", *flags, HERE / "lifelib_tiles.cpp", "-o", program)
    return program


def run_peer(peer: str, workload: Workload, path: Path) -> Run:
    """The output is the population."""
    package, engine = peer.split(maxsplit=1)
    if package == "Golly":
        options = ["-a", engine, "-s", f"{GOLLY}/Rules/", "-M", PEER_MEGABYTES]
        run = measure("bgolly", *options, "-m", workload.generations, path)
        return replace(run, output=run.output.split()[-1].replace(",", ""))
    rule = workload.rule.lower().replace("/", "")
    if engine == "tiles":
        run = measure(lifelib_tiles(rule), path, workload.generations)
    else:
        layers = 1 if engine == "HashLife" else -1
        script = [lifelib_python(), HERE / "lifelib_tree.py"]
        run = measure(*script, path, workload.generations, rule, layers, PEER_MEGABYTES)
    seconds, population = run.output.split(maxsplit=1)
    return replace(run, seconds=float(seconds), output=population)


def run_life(options: str, workload: Workload, path: Path) -> Run:
    """The output is the population."""
    life = PROJECT / "target/release/life"
    words = options.split() + ["--marks"] * (workload.kind == "marks")
    run = measure(life, "run", path, "--gens", workload.generations, "--json", *words)
    return replace(run, output=json.loads(run.output)["population"])
