"""The patterns that are timed, and the peers that can win each."""

import itertools
import random
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HASHLIFE = ("lifelib HashLife",)
BOTH_HASHLIVES = ("Golly HashLife", "lifelib HashLife")
TILES = ("lifelib tiles", "Golly QuickLife")
QUICKLIFE = ("Golly QuickLife",)
STREAMLIFE = ("lifelib StreamLife",)
GENERATIONS = ("Golly Generations",)
TABLES = ("Golly RuleLoader",)
RANGES = ("Golly Larger than Life",)
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


@dataclass(frozen=True)
class Soup:
    """A square of density one half. With more states, half of the live cells may have any."""

    side: int
    seed: int
    rule: str = "B3/S23"
    states: int = 2

    def rows(self) -> Iterator[str]:
        draw, side = random.Random(self.seed), self.side
        for _ in range(side):
            if self.states == 2:
                yield f"{draw.getrandbits(side):0{side}b}".translate(str.maketrans("01", "bo"))
            else:
                others = string.ascii_uppercase[: self.states - 1]
                yield "".join(
                    draw.choice(draw.choice((".", ".", "A", others))) for _ in range(side)
                )

    def save(self, path: Path) -> None:
        body = "$".join(map(runs, self.rows())) + "!"
        lines = "\n".join(re.findall(r".{0,68}\D", body))
        path.write_text(f"x = {self.side}, y = {self.side}, rule = {self.rule}\n{lines}\n")


def runs(row: str) -> str:
    lengths = ((len(list(run)), cell) for cell, run in itertools.groupby(row))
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


TWO_STATES = [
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
    Workload("leaplife-soup", "rules", Soup(2048, 81, "B2n3/S23-q"), 2000, QUICKLIFE),
]

LONG = [
    Workload("pi-calculator", "structure", "pi.mc.gz", 10**10, HASHLIFE),
    Workload("twin-primes", "structure", "twinprimes.rle", 2_000_000, BOTH_HASHLIVES),
    Workload("caterpillar", "structure", "caterpillar.mc.gz", 270, HASHLIFE),
    Workload("demonoid", "streams", "0hd-demonoid-p438852.mc.gz", 438_852, STREAMLIFE),
]

STATES = [
    Workload("star-wars-soup", "generations", Soup(512, 1, "345/2/4", 4), 800, GENERATIONS),
    Workload("brain-torus", "generations", Soup(256, 2, "/2/3:T256,256", 3), 1600, GENERATIONS),
    Workload("lava", "generations", "Lava.mcl", 1600, GENERATIONS),
    Workload("wireworld-primes", "table", "WireWorld/primes.mc", 2_560_000, TABLES),
    Workload("evoloop", "table", "Evoloop.rle", 12_000, TABLES),
    Workload("devore", "table", "Devore-rep.rle", 12_800_000, TABLES),
    Workload("ant-llrr", "table", "LangtonsAnt_LLRR.rle", 640_000, TABLES),
    Workload("lattice-gas", "table", "HPP_large.rle", 320, TABLES),
    Workload("np-replicator", "jvn", "NP-replicator.rle.gz", 6_400_000, ("Golly JvN",)),
    Workload("bosco-guns", "range", "GunCollection.rle", 3200, RANGES),
    Workload("range-100-bug", "range", "R100-alien-bug.rle", 4000, RANGES),
    Workload("bosco-torus", "range", Soup(1024, 3, f"{BOSCO}:T1024,1024"), 800, RANGES),
    Workload("history-soup", "marks", Soup(512, 4, "LifeHistory"), 2000, TABLES),
]

SUITES = {"two-states": TWO_STATES, "long": LONG, "states": STATES}
