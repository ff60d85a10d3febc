#!/usr/bin/env python3
"""Times `life` beside Golly and lifelib, checks that the populations agree, and prints a table.

Needs Linux, with the packages golly, time, g++ and python3-venv. The first run installs and
compiles lifelib under target/.
"""

import argparse
import itertools
import re
import statistics
import subprocess
import sys
from pathlib import Path

from engines import CACHE, PROJECT, Run, run_life, run_peer
from workloads import WORKLOADS, Workload

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
ONE, TWO = "--threads 1", "--threads 2"
VARIANTS = (ONE, TWO, f"{TWO} --kernel avx2", f"{TWO} --kernel portable")
HEADER = """\
| Workload | Generations | Fastest peer | s | MB | 1 thread: s | MB | Ratio | 2 threads: s | MB | Ratio |
|---|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|"""


def best_runs(workload: Workload, path: Path, rounds: int) -> dict[str, Run]:
    """The fastest run of each peer and each variant of `life`, taken in turns."""
    runs: dict[str, list[Run]] = {}
    # A peer comes between any two runs of `life`, which would otherwise inherit warm memory.
    for variant, peer in zip(VARIANTS * rounds, itertools.cycle(workload.peers)):
        runs.setdefault(peer, []).append(run_peer(peer, workload, path))
        runs.setdefault(variant, []).append(run_life(variant, workload, path))
    # lifelib does not give a huge population as an integer.
    populations = {run.output for each in runs.values() for run in each if run.output.isdigit()}
    if len(populations) != 1:
        sys.exit(f"{workload.name}: the populations differ: {sorted(populations)}")
    return {name: min(each) for name, each in runs.items()}


def figures(run: Run) -> str:
    return f"{run.seconds:.3f} | {run.peak_megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="more patterns, which Golly lacks")
    parser.add_argument("--only", default="", help="a regular expression for kinds or names")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    folders = [GOLLY_PATTERNS, *([arguments.folder.resolve()] if arguments.folder else [])]
    subprocess.run(["cargo", "build", "--release"], cwd=PROJECT, check=True)
    CACHE.mkdir(exist_ok=True)

    print(HEADER)
    ratios: dict[str, list[float]] = {}
    for workload in WORKLOADS:
        if not re.search(arguments.only, f"{workload.kind} {workload.name}"):
            continue
        path = workload.find(folders, CACHE)
        if path is None:
            print(f"skipped {workload.name}: no file {workload.source}", file=sys.stderr)
            continue
        best = best_runs(workload, path, arguments.rounds)
        peer = min(workload.peers, key=best.__getitem__)
        for variant in VARIANTS:
            ratios.setdefault(variant, []).append(best[peer].seconds / best[variant].seconds)
        cells = [workload.name, f"{workload.generations:,}", peer, figures(best[peer])]
        cells += [f"{figures(best[variant])} | {ratios[variant][-1]:.1f}" for variant in (ONE, TWO)]
        print("|", " | ".join(cells), "|", flush=True)

    print("\n| Options | Geometric mean of the ratios | Least |\n|---|--:|--:|")
    for variant, each in ratios.items():
        print(f"| `{variant}` | {statistics.geometric_mean(each):.1f} | {min(each):.1f} |")


if __name__ == "__main__":
    main()
