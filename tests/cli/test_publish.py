"""The real Hub client, in its own process, against a stand-in on loopback."""

import os
import subprocess
import sys
import threading

import pytest
from gradio_client import Client, handle_file
from photos import ROOT, example
from stand_in_hub import TOKEN, Hub

from benchmarks.harness import serving
from tongue_demo.weights.loading import open_weights

FETCH = """import sys
from tongue_demo.weights.loading import open_weights
print(open_weights(sys.argv[1]).manifest.version)"""


@pytest.fixture
def hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def variables(hub, tmp_path):
    return {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(tmp_path / "cache"),
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_ETAG_TIMEOUT": "5",
    }


@pytest.fixture
def python(variables, tmp_path):
    def run(*arguments, token=TOKEN):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= variables | ({"HF_TOKEN": token} if token else {})
        return subprocess.run(
            [sys.executable, *arguments], env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    return run


def test_published_weights_come_back_and_then_need_no_network(hub, python, tmp_path):
    (tmp_path / "private-notes.txt").write_text("stays here")
    pinned = python("-m", "tongue_demo", "publish", "lab/tongue").stdout.split()[-1]
    (files,) = hub.repositories["model", "lab/tongue"].values()
    assert set(files) == {"README.md", "weights.json", "segmenter.safetensors", "classifier.safetensors"}
    assert files["README.md"] == (ROOT / "weights_card.md").read_bytes()
    version = open_weights().manifest.version
    assert python("-c", FETCH, pinned).stdout.strip() == version
    assert python("-c", FETCH, "lab/tongue").stdout.strip() == version
    assert "has no revision v9" in python("-c", FETCH, "lab/tongue@v9").stderr
    assert "neither a folder nor a Hub repository" in python("-c", FETCH, "lab/missing").stderr
    assert "exists and is public" in python("-m", "tongue_demo", "publish", "lab/tongue", "--private").stderr
    hub.shutdown()
    hub.server_close()
    assert python("-c", FETCH, "lab/tongue").stdout.strip() == version
    assert "no cached copy" in python("-c", FETCH, "lab/other").stderr


@pytest.mark.parametrize(("token", "message"), [(None, "HF_TOKEN"), ("hf_wrong", "Could not publish")])
def test_publishing_needs_a_token(hub, python, token, message):
    run = python("-m", "tongue_demo", "publish", "lab/tongue", token=token)
    assert run.returncode == 2
    assert message in run.stderr
    assert "Traceback" not in run.stderr
    assert not hub.repositories


def test_the_published_space_runs_on_the_pinned_weights(hub, python, variables, tmp_path):
    python("-m", "tongue_demo", "publish", "lab/tongue", "--space")
    (revision,), (files,) = hub.repositories["model", "lab/tongue"], hub.repositories["space", "lab/tongue"].values()
    assert f"lab/tongue@{revision}".encode() in files["app.py"]
    assert files["packages.txt"] == (ROOT / "packages.txt").read_bytes()
    assert len(files["requirements.txt"].split()) == len((ROOT / "requirements.txt").read_text().split())
    assert not any(name.endswith(".safetensors") for name in files)
    for name, content in files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(content)
    with serving(tmp_path, (sys.executable, "space/app.py"), **variables) as server:
        answer = Client(server.url, analytics_enabled=False).predict(
            handle_file(example("fissures")), api_name="/analyze"
        )
    assert answer["readings"]["fissures"]["label"] == "present"
