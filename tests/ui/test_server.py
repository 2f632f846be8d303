import os
import shutil
import subprocess
import time
import urllib.error
import urllib.request

import psutil
import pytest
from cachetools import TTLCache
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from photos import example, flower

from benchmarks.harness import APP, serving
from tongue_demo.ui import service
from tongue_demo.ui.examples import load_examples
from tongue_demo.ui.server import SWEEP_SECONDS
from tongue_demo.weights.loading import open_weights


def client(server):
    return Client(server.url, verbose=False, analytics_enabled=False)


def analyze(server, photo):
    return client(server).predict(handle_file(photo), api_name="/analyze")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-examples")
    shutil.copy(example("red"), folder / "<b>mine.jpg")
    with serving(tmp_path_factory.mktemp("server"), (*APP, "--examples", str(folder))) as running:
        yield running


def test_the_one_endpoint_answers_like_the_function(server, clean):
    assert list(client(server).view_api(return_format="dict")["named_endpoints"]) == ["/analyze"]
    answer = analyze(server, example("fissures"))
    assert answer.keys() == clean.to_dict().keys()
    assert answer["box"] == list(clean.box)
    for feature, reading in clean.readings.items():
        assert answer["readings"][feature]["probabilities"] == pytest.approx(reading.probabilities, abs=1e-4)


def test_the_endpoint_explains_a_bad_photo_and_fetches_nothing(server, tmp_path):
    flower().save(tmp_path / "flower.png")
    (tmp_path / "notes.txt").write_text("no photo")
    for photo, message in (
        (tmp_path / "flower.png", "No tongue"),
        (tmp_path / "notes.txt", "not an image"),
        (f"{server.url}/a.jpg", "fetches nothing"),
    ):
        with pytest.raises(AppError, match=message):
            analyze(server, photo)


def test_it_is_private_by_default(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    config = client(server).config
    assert (config["analytics_enabled"], config["run_history"], config["footer_links"]) == (False, False, [])
    with pytest.raises(urllib.error.HTTPError):
        urllib.request.urlopen(f"{server.url}/monitoring")


def test_own_examples_replace_the_synthetic_ones(server):
    (picker,) = (
        each["props"]["value"]
        for each in client(server).config["components"]
        if each["props"].get("elem_id") == "picker"
    )
    assert picker.count("data-example") == 1
    assert "synthetic" not in picker


def test_uploads_go_by_age_at_the_start_after_a_crash_and_at_shutdown(tmp_path):
    def uploads():
        return list(tmp_path.rglob("*.jpg"))

    with serving(tmp_path) as crashing:
        analyze(crashing, example("red"))
        crashing.process.kill()
    assert uploads()
    with serving(tmp_path) as server:
        assert not uploads()
        analyze(server, example("red"))
        os.utime(uploads()[0], (0, time.time() - 60))
        time.sleep(SWEEP_SECONDS + 1)
        assert not uploads()
        analyze(server, example("red"))
    assert not list(tmp_path.iterdir())


def test_a_result_and_its_upload_expire_within_ten_minutes(tmp_path, monkeypatch):
    clock = [0]
    monkeypatch.setattr(service, "TTLCache", lambda *limits: TTLCache(*limits, timer=lambda: clock[0]))
    visits = service.Service(open_weights(), load_examples(None), tmp_path, None)
    upload = shutil.copy(example("red"), tmp_path / "photo")
    os.utime(upload, (0, 0))
    token = visits.receive({"path": str(upload)})
    clock[0] = 400
    visits.outline_again(token, "grabcut")
    visits.sweep()
    assert visits.visit(token).result.segmenter == "grabcut"
    assert upload.exists()
    clock[0] = 540
    visits.sweep()
    assert visits.visit(token).error.code == "expired"
    assert not upload.exists()
    assert visits.visit(visits.receive({"path": str(example("red"))})).error.code == "not_uploaded"


def test_bad_weights_stop_the_start(tmp_path):
    run = subprocess.run([*APP, "--weights", str(tmp_path)], capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert "weights.json is missing" in run.stderr
