"""The patterns that are timed, and the peers that can win each."""

import itertools
import random
import re
from dataclasses import dataclass
from pathlib import Path

HASHLIFE = ("lifelib HashLife",)
BOTH_HASHLIVES = ("Golly HashLife", "lifelib HashLife")
TILES = ("lifelib tiles", "Golly QuickLife")
QUICKLIFE = ("Golly QuickLife",)
STREAMLIFE = ("lifelib StreamLife",)


@dataclass(frozen=True)
class Soup:
    """A square of density one half."""

    side: int
    seed: int
    rule: str = "B3/S23"

    def save(self, path: Path) -> None:
        bits = random.Random(self.seed).getrandbits
        rows = (f"{bits(self.side):0{self.side}b}" for _ in range(self.side))
        body = "$".join(map(runs, rows)) + "!"
        lines = "\n".join(re.findall(r".{0,68}[bo$!]", body))
        path.write_text(f"x = {self.side}, y = {self.side}, rule = {self.rule}\n{lines}\n")


def runs(row: str) -> str:
    lengths = ((len(list(run)), "bo"[int(cell)]) for cell, run in itertools.groupby(row))
    return "".join(f"{length}{tag}" if length > 1 else tag for length, tag in lengths)


@dataclass(frozen=True)
class Workload:
    name: str
    kind: str
    source: Soup | str
    generations: int
    peers: tuple[str, ...]

    @property
    def rule(self) -> str:
        return self.source.rule if isinstance(self.source, Soup) else "B3/S23"

    def find(self, folders: list[Path], cache: Path) -> Path | None:
        if isinstance(self.source, str):
            return next((path for folder in folders for path in folder.rglob(self.source)), None)
        path = cache / f"{self.name}.rle"
        self.source.save(path)
        return path


WORKLOADS = [
    Workload("soup-1024", "chaos", Soup(1024, 1), 20_000, TILES),
    Workload("soup-4096", "chaos", Soup(4096, 1), 500, TILES[:1]),
    Workload("line-puffer", "chaos", "line-puffer-unstable.rle", 70_000, HASHLIFE + TILES[:1]),
    Workload("unlimited-novelty", "chaos", "unlimited-novelty.mc", 300_000, HASHLIFE),
    Workload("metacatacryst", "structure", "metacatacryst.mc", 2**30, HASHLIFE),
    Workload("gotts-dots", "structure", "gotts-dots.mc", 10**12, HASHLIFE),
    Workload("twin-primes", "structure", "twinprimes.rle", 500_000, BOTH_HASHLIVES),
    Workload("hexadecimal", "structure", "hexadecimal.mc.gz", 2**18, BOTH_HASHLIVES),
    Workload("ticker", "structure", "golly-ticker.rle", 10**18, HASHLIFE),
    Workload("pi-calculator", "structure", "pi.mc.gz", 10**8, HASHLIFE),
    Workload("caterpillar", "structure", "caterpillar.mc.gz", 45, HASHLIFE),
    Workload("waterbear", "structure", "waterbear.mc.gz", 1580, BOTH_HASHLIVES),
    Workload("gemini", "structure", "gemini.mc.gz", 2**15, BOTH_HASHLIVES),
    Workload("demonoid", "streams", "0hd-demonoid-p438852.mc.gz", 2**17, STREAMLIFE),
    Workload("linear-propagator", "streams", "linear-propagator-p*.mc.gz", 2**24, STREAMLIFE),
    Workload("highlife-soup", "rules", Soup(2048, 2, "B36/S23"), 2000, TILES),
    Workload("isotropic-soup", "rules", Soup(2048, 3, "B3/S2-i34q"), 1000, QUICKLIFE),
    Workload("torus-soup", "rules", Soup(1024, 4, "B3/S23:T1024,1024"), 2000, QUICKLIFE),
]
