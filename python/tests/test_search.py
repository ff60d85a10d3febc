import _thread
import pickle
import threading
from collections import Counter
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import life_explorer as life


def test_a_haul_is_the_sum_of_the_analyses_of_its_soups() -> None:
    haul = life.search(5, rule="B36/S23", symmetry="D2_+1", root="7", first=10)
    counts: Counter[str] = Counter()
    for number in range(10, 15):
        counts.update({o.apgcode: o.count for o in haul.soup(f"7{number}").analyze().census or []})
    assert (haul.root, haul.soups, haul.counts()) == ("7", 5, counts)
    haul.save("haul.json")
    assert life.Haul.load("haul.json") == haul


def test_a_dask_cluster_finds_what_one_process_does() -> None:
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:  # type: ignore[no-untyped-call]
        parts = [client.submit(life.search, 90, root="k", shard=(i, 4)) for i in range(1, 5)]
        haul = client.submit(life.Haul.merge, parts).result()
        longest = haul.soup(haul.longest[0].soup)
        fate = client.submit(life.Pattern.analyze, longest).result()
        with pytest.raises(life.RuleError):
            client.submit(life.search, 1, rule="B9/S").result()
    assert haul == life.search(90, root="k")
    assert fate.lifespan == haul.longest[0].lifespan


def test_ctrl_c_keeps_the_haul_and_it_can_be_resumed() -> None:
    with pytest.raises(KeyboardInterrupt) as stop:
        threading.Timer(0.2, _thread.interrupt_main).start()
        life.search(None, root="k")
    partial: life.Haul = vars(stop.value)["haul"]
    soups = 10 + max((span.first + span.soups for span in partial.ranges), default=0)
    assert life.search(soups, resume=partial) == life.search(soups, root="k")


def test_a_haul_carries_the_file_of_its_rule() -> None:
    path = Path("Lone.rule")
    table = "n_states:2\nneighborhood:Moore\nsymmetries:permute\n1,0,0,0,0,0,0,0,0,0\n"
    path.write_text(f"@RULE Lone\n@TABLE\n{table}")
    rule = life.Rule(path)
    path.unlink()
    halves = [life.search(2, rule=rule, root="k", shard=(i, 2)) for i in (1, 2)]
    haul = pickle.loads(pickle.dumps(life.Haul.merge(halves)))
    assert haul.soup("k1") == life.Pattern("soup:C1:k1", rule)
    assert life.search(3, resume=haul) == life.search(3, rule=rule, root="k")


def test_hauls_that_do_not_add_up_are_refused() -> None:
    with pytest.raises(life.InvalidError, match="symmetries"):
        life.search(1) + life.search(1, symmetry="C2_4")
    with pytest.raises(life.InvalidError, match="no haul"):
        life.Haul("{}")


def test_a_shard_needs_a_root() -> None:
    with pytest.raises(life.InvalidError, match="needs a root"):
        life.search(4, shard=(1, 2))


def test_a_haul_is_not_saved_over_that_of_a_running_search() -> None:
    fcntl = pytest.importorskip("fcntl")
    with Path(".haul.json.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(OSError, match="another search"):
            life.search(1).save("haul.json")
    assert not Path("haul.json").exists()
