from itertools import islice

import pytest

import life_explorer as life
from life_explorer import Pattern


def test_a_circuit_has_numbers_for_fields() -> None:
    conduit = Pattern("fx77").circuit()
    herschel = conduit.outputs[0]
    assert (herschel.name, herschel.delay, conduit.restored) == ("Herschel", 77, True)
    assert Pattern("snark").circuit().repeat_time == 43
    with pytest.raises(life.InvalidError, match="no signal"):
        Pattern("block").circuit()


def test_four_snarks_close_a_loop() -> None:
    loop = Pattern("glider")
    for _ in range(4):
        loop = loop.attach("snark", distance=20)
    assert loop.analyze().kind == "oscillator"


def test_collisions_of_three_are_valid_and_wind_back() -> None:
    for start in islice(Pattern("glider").collide_three("glider", "glider", within=10), 20):
        step = start.synthesis()
        assert (step.gliders, step.valid, step.meeting) == (3, True, None)
        assert step.result.kind == start.analyze().kind
        assert start.rewind(1000).advance(1000) == start


def test_running_until() -> None:
    glider = Pattern("glider")
    arrived = glider.until(f"enters={10**20},{10**20},5,5")
    assert arrived and arrived.generation > 3 * 10**20
    assert glider.until("population>=6") is None
    assert Pattern("acorn").until("settled") == Pattern("acorn").advance(5206)
    assert Pattern("acorn").until("has=pulsar", 50) is None
    with pytest.raises(life.InvalidError, match="population"):
        glider.until("soon")


def test_names() -> None:
    assert Pattern("long boat").census().census[0].name == "long boat"
    assert Pattern("random:20x10:100").population == 200
    assert {rule.name: rule.rule for rule in life.rules()}["HighLife"] == "B36/S23"


def test_a_census_and_the_periods_of_cells() -> None:
    census = Pattern("2o8b2o$2o7b2o$10bo!").census(objects=True)
    assert (census.objects[0].name, census.active[0].population) == ("block", 5)
    assert sorted(Pattern("blinker").cell_periods().values()) == [1, 2, 2, 2, 2]
