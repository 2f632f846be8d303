"""The cache of exported networks."""

import json
import os
import subprocess
import sys

import pytest
from photos import example

PROGRAM = f"""import json, sys, tongue_demo
readings = tongue_demo.Analyzer(device="cpu").analyze({str(example("fissures"))!r}).to_dict()["readings"]
print(json.dumps([readings, "torch" in sys.modules]))"""


def start(cache):
    environment = os.environ | {"TONGUE_DEMO_CACHE": str(cache)}
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, stdout=-1, stderr=-1, text=True)


def finish(process):
    """The readings, and whether it said that it had to export."""
    printed, said = process.communicate()
    readings, imported_torch = json.loads(printed)
    assert not imported_torch
    return readings, "Preparing the networks" in said


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    return cache, [finish(each) for each in [start(cache), start(cache)]]


def test_racing_first_runs_and_later_ones_give_the_same_answer(raced):
    cache, ((first, said), (second, _)) = raced
    assert said
    assert first == second
    assert finish(start(cache)) == (first, False)
    assert [path.suffix for path in cache.iterdir()] == [".onnx"] * 3


def test_a_damaged_export_is_made_again(raced):
    cache, (first, _) = raced
    smallest = min(cache.iterdir(), key=lambda path: path.stat().st_size)
    smallest.write_bytes(smallest.read_bytes()[:999])
    assert finish(start(cache)) == (first[0], True)
    assert smallest.stat().st_size > 999


def test_a_cache_that_cannot_be_written_is_no_obstacle(raced, tmp_path):
    (tmp_path / "file").touch()  # root can write to any folder, but not below a file
    assert finish(start(tmp_path / "file/cache")) == (raced[1][0][0], True)
