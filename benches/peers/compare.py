#!/usr/bin/env python3
"""Times `life` beside Golly and lifelib, checks that the populations agree, and prints a table.

Needs Linux, with the packages golly, time, g++ and python3-venv. The first run installs and
compiles lifelib under target/.
"""

import argparse
import csv
import itertools
import re
import statistics
import subprocess
import sys
from pathlib import Path

from engines import CACHE, GOLLY, HERE, PROJECT, Run, run_life, run_peer
from workloads import SUITES, Workload

# A ratio counts as at most this in a mean, so that no one workload can carry it.
CAP = 20
VARIANTS = ("--threads 2", "--threads 1")


def all_runs(
    workload: Workload, path: Path, variants: list[str], rounds: int
) -> dict[str, list[Run]]:
    """The runs of each peer and each variant of `life`, taken in turns."""
    runs: dict[str, list[Run]] = {}
    for _ in range(rounds):
        for variant, peer in itertools.zip_longest(variants, workload.peers):
            if peer:
                runs.setdefault(peer, []).append(run_peer(peer, workload, path))
            if variant:
                runs.setdefault(variant, []).append(run_life(variant, workload, path))
    # lifelib does not give a huge population as an integer.
    populations = {run.output for each in runs.values() for run in each if run.output.isdigit()}
    if len(populations) != 1:
        sys.exit(f"{workload.name}: the populations differ: {sorted(populations)}")
    return runs


def figures(run: Run) -> str:
    return f"{run.seconds:.3f} | {run.peak_megabytes:.0f}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("folder", nargs="?", type=Path, help="more patterns, which Golly lacks")
    parser.add_argument("--only", default="", help="a regular expression for kinds or names")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--variant", action="append", help="options for `life`; repeatable")
    parser.add_argument("--record", action="store_true", help="replace times/SUITE.csv")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    variants = options.variant or list(VARIANTS)
    folders = [GOLLY / "Patterns", *([options.folder.resolve()] if options.folder else [])]
    subprocess.run(["cargo", "build", "--release"], cwd=PROJECT, check=True)
    CACHE.mkdir(exist_ok=True)

    columns = "".join(f" `{variant}`: s | MB | Ratio |" for variant in variants)
    print(f"| Workload | Generations | Fastest peer | s | MB |{columns}")
    print("|---|--:|---|--:|--:|" + "--:|" * 3 * len(variants))
    ratios: dict[str, list[float]] = {variant: [] for variant in variants}
    times = [("workload", "program", "seconds", "peak_megabytes")]
    for workload in SUITES[options.suite]:
        if not re.search(options.only, f"{workload.kind} {workload.name}"):
            continue
        path = workload.find(folders, CACHE)
        if path is None:
            print(f"skipped {workload.name}: no file {workload.source}", file=sys.stderr)
            continue
        runs = all_runs(workload, path, variants, options.rounds)
        for name, each in runs.items():
            times += [
                (workload.name, name, f"{r.seconds:.4f}", f"{r.peak_megabytes:.0f}") for r in each
            ]
        best = {name: min(each) for name, each in runs.items()}
        peer = min(workload.peers, key=best.__getitem__)
        cells = [workload.name, f"{workload.generations:,}", peer, figures(best[peer])]
        for variant in variants:
            ratios[variant].append(best[peer].seconds / best[variant].seconds)
            cells.append(f"{figures(best[variant])} | {ratios[variant][-1]:.1f}")
        print("|", " | ".join(cells), "|", flush=True)

    for variant, found in ratios.items():
        mean = statistics.geometric_mean(min(ratio, CAP) for ratio in found)
        print(f"{variant}: geometric mean {mean:.1f}, least {min(found):.1f}")
    if options.record:
        with open(HERE / "times" / f"{options.suite}.csv", "w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(times)


if __name__ == "__main__":
    main()
