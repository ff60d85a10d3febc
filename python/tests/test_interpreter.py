"""Threads, signals, stacks and panics."""

import _thread
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest

import life_explorer as life
from life_explorer import Pattern, _native

EXPLOSION = Pattern("rpentomino", "B34/S234")
VAST = Pattern().place("block", repeats=[(10**15, 0, 3)])

GRID, OTHER_GRID = (
    Pattern().place("block", repeats=[(10**6, dx, 0), (10**6, 0, dx + 2)]) for dx in (101, 107)
)

ENDLESS: dict[str, Callable[[], object]] = {
    "advance": lambda: EXPLOSION.advance(10**9),
    "analyze": lambda: EXPLOSION.analyze(timeout=None, period=10**9),
    "combine": lambda: GRID ^ OTHER_GRID,
    "place": lambda: GRID.place(OTHER_GRID),
    "plot": lambda: EXPLOSION.plot(10**9),
    "render": lambda: EXPLOSION.render("gif", frames=2, every=10**9),
    "save": lambda: VAST.save("vast.rle.gz", max_size=10**18),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_long_call_lets_other_threads_run_and_stops_at_ctrl_c(name: str) -> None:
    # The timer's thread can send the signal only if the call has released the lock.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        ENDLESS[name]()
    assert (EXPLOSION.generation, EXPLOSION.population, os.listdir()) == (0, 5, [])


def test_threads_can_share_patterns() -> None:
    a, b = Pattern("acorn").advance(100), Pattern("acorn").advance(100)

    def work(number: int) -> bool:
        first, second = (a, b) if number % 2 else (b, a)
        return first == second and not first ^ second and first.advance(9) == second.advance(9)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(400)))


def test_the_deepest_trees_fit_a_thread_with_a_small_stack() -> None:
    def work() -> tuple[int, int, bool]:
        far = Pattern("rpentomino").advance(2**4000)
        copy = pickle.loads(pickle.dumps(far.rotate(180).rotate(180)))
        return far.population, far.count("block"), {far} == {copy | far}

    usual = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(work).result() == work() == (116, 8, True)
    finally:
        threading.stack_size(usual)


def test_a_panic_is_an_ordinary_exception() -> None:
    with pytest.raises(life.LifeError, match="a bug in life: as asked"):
        _native.panic()


def test_the_memory_allowed_binds_patterns_made_before() -> None:
    life.configure(memory=100_000, threads=1)
    with pytest.raises(life.OutOfMemoryError):
        EXPLOSION.advance(10**9)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_on_address_space_gives_errors_and_no_abort() -> None:
    script = """if True:
        import resource, life_explorer as life
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        for side, call in [(1200, life.Pattern.cells), (15000, life.Pattern.to_text)]:
            try:
                call(life.Pattern().place("block", repeats=[(side, 5, 0), (side, 0, 5)]))
            except life.OutOfMemoryError as error:
                print(error)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.count(b"ulimit -v") == 2


def test_the_interpreter_can_end_during_a_call() -> None:
    script = """if True:
        import threading, time, life_explorer as life
        pattern = life.Pattern("rpentomino", "B34/S234")
        threading.Thread(target=pattern.advance, args=[10**9], daemon=True).start()
        time.sleep(0.2)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
