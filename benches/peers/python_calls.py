#!/usr/bin/env python3
"""Times the module `life_explorer` beside lifelib's Python interface, and checks that they agree.

Run it with a Python that has the optimised wheel. Each measurement is a fresh process, which times
only the calls: not start-up, lifelib's compilation, or making the pattern that `find` looks in.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from engines import CACHE, GOLLY, PEER_MEGABYTES, lifelib_python

GLIDER = "bo$2bo$3o!"
ONCOMING = "3o$o$bo!"
PRIMES = str(GOLLY / "Patterns/Life/Miscellaneous/twinprimes.rle")
TURNS = ("identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip")
Job = Callable[[], object]
# Of either module.
Pattern = Any


class Life:
    def __init__(self) -> None:
        import life_explorer

        life_explorer.configure(memory=PEER_MEGABYTES << 20)
        self.pattern = self.load = life_explorer.Pattern

    def count(self, field: Pattern, ship: Pattern) -> int:
        return int(field.count(ship, any_phase=True, any_orientation=True))


class Lifelib:
    def __init__(self) -> None:
        import lifelib

        tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=PEER_MEGABYTES)
        self.pattern, self.load = tree.pattern, tree.load

    def count(self, field: Pattern, ship: Pattern) -> int:
        # A glider's later phases are mirror images of its first two.
        forms = [ship.advance(phase)(turn) for phase in range(2) for turn in TURNS]
        return sum(field.match(form, halo="3o$3o$3o!").population for form in forms)


def long_advance(side: Life | Lifelib) -> Job:
    return lambda: side.load(PRIMES).advance(300_000).population


def collisions(side: Life | Lifelib) -> Job:
    """A glider, one that comes towards it at 100 offsets, and one that follows it at 100."""
    glider, oncoming = side.pattern(GLIDER), side.pattern(ONCOMING)
    offsets = [(dx, dy) for dx in range(10) for dy in range(10)]

    def job() -> tuple[int, int]:
        cells = settled = 0
        for dx, dy in offsets:
            for ex, ey in offsets:
                start = glider | oncoming.shift(6 + dx, 6 + dy) | glider.shift(-14 + ex, -14 + ey)
                end = start.advance(256)
                cells += end.population
                settled += end == end.advance(2)
        return cells, settled

    return job


def find(side: Life | Lifelib) -> Job:
    return partial(side.count, side.load(PRIMES).advance(50_000), side.pattern(GLIDER))


JOBS = {job.__name__: job for job in (long_advance, collisions, find)}
SIDES: dict[str, type[Life | Lifelib]] = {"life": Life, "lifelib": Lifelib}


def measure(python: object, side: str, job: str) -> tuple[float, str]:
    command = [str(python), __file__, "--measure", side, job]
    lines = subprocess.check_output(command, text=True, cwd=CACHE).splitlines()
    seconds, answer = lines[-1].split(maxsplit=1)
    return float(seconds), answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lifelib", help="a Python that has it (default: install it in target/)")
    parser.add_argument("--rounds", type=int, default=5, help="the median of so many is shown")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        job = JOBS[args.measure[1]](SIDES[args.measure[0]]())
        start = time.perf_counter()
        answer = job()
        print(time.perf_counter() - start, answer)
        return

    CACHE.mkdir(parents=True, exist_ok=True)
    pythons = {"life": sys.executable, "lifelib": args.lifelib or lifelib_python()}
    print("| Job | `life_explorer` | lifelib | Ratio | Answer |\n|---|--:|--:|--:|---|")
    for name in JOBS:
        rounds = [
            [measure(pythons[side], side, name) for side in SIDES] for _ in range(args.rounds)
        ]
        answers = {answer for runs in rounds for _, answer in runs}
        if len(answers) != 1:
            sys.exit(f"{name}: the answers differ: {sorted(answers)}")
        ours, theirs = (statistics.median(runs[side][0] for runs in rounds) for side in (0, 1))
        print(f"| {name} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f} | {answers.pop()} |")


if __name__ == "__main__":
    main()
