import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from photos import encoded, example, flower, picture

from benchmarks.harness import APP, ask, free_port, serving
from tongue_demo.ui.uploads import delete_old


def client(server):
    return Client(server.url, verbose=False, analytics_enabled=False)


def analyze(server, photo):
    return client(server).predict(handle_file(photo), api_name="/analyze")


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
    assert httpx.get(f"{server.url}/monitoring").is_error


@pytest.mark.parametrize("argument", ["photo.jpg", None, 7, {"path": 1}])
def test_a_wrong_argument_gets_a_plain_message(server, argument):
    with pytest.raises(AppError, match="must be one uploaded photo"):
        client(server).predict(argument, api_name="/analyze")


def test_a_class_of_eighty_each_get_their_own_reading(server):
    def visitor(number):
        photo = encoded(picture().resize((400 + number, 400)), "JPEG")
        return ask(server, {}, photo)["data"]["photo_size"]

    with ThreadPoolExecutor(80) as pool:
        assert list(pool.map(visitor, range(80))) == [[400 + number, 400] for number in range(80)]


def test_the_server_keeps_no_photo_and_cleans_up_after_a_crash(tmp_path):
    def uploads():
        return [path for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size]

    def upload(server):
        return httpx.post(f"{server.url}/gradio_api/upload", files={"files": example("red").read_bytes()}).json()[0]

    with serving(tmp_path) as crashing:
        analyze(crashing, example("red"))
        ask(crashing, {}, example("red").read_bytes() + bytes(3_000_000))
        assert not uploads()
        assert not any("libtorch" in each.path for each in psutil.Process(crashing.process.pid).memory_maps())
        assert httpx.get(f"{crashing.url}/gradio_api/file={upload(crashing)}").status_code == 404
        crashing.process.kill()
    assert uploads()
    with serving(tmp_path) as server:
        assert not uploads()
        unclaimed, fresh = Path(upload(server)), Path(upload(server))
        os.utime(unclaimed, (0, time.time() - 700))
        delete_old(fresh.parent, 600)
        assert uploads() == [fresh]
    assert not list(tmp_path.iterdir())


def test_gradio_still_keeps_its_sessions_where_the_sweeper_clears_them():
    code = """import gradio as gr
with gr.Blocks() as page:
    gr.Textbox()
gr.routes.App.create_app(page)
page.state_holder["visitor"]
assert list(page.state_holder.session_data) == ["visitor"]"""
    assert (
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"GRADIO_ANALYTICS_ENABLED": "False"}).returncode
        == 0
    )


def test_it_serves_where_proxies_are_set(tmp_path):
    dead = f"127.0.0.1:{free_port()}"
    proxies = {"http_proxy": f"http://{dead}", "HTTPS_PROXY": f"http://{dead}", "all_proxy": f"socks5://{dead}"}
    with serving(tmp_path, (*APP, "--device", "cpu"), **proxies, no_proxy="", NO_PROXY="") as server:
        assert analyze(server, example("fissures"))["readings"]["fissures"]["label"] == "present"


def test_bad_weights_stop_the_start(tmp_path):
    run = subprocess.run([*APP, "--weights", str(tmp_path)], capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert "weights.json is missing" in run.stderr
