"""The program prints and writes the bytes that the one built from the source on Linux did."""

import json

import pytest

from .outcomes import RECORD, all_scenarios

SCENARIOS = all_scenarios()


@pytest.fixture(scope="module")
def recorded():
    return json.loads(RECORD.read_bytes())


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario(name, recorded, tmp_path):
    outcome = SCENARIOS[name].outcome(tmp_path)
    assert list(outcome) == list(recorded[name])
    for part, text in outcome.items():
        assert text == recorded[name][part], part
