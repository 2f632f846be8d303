"""The real Hub client, in its own process, against a stand-in on loopback."""

import os
import subprocess
import sys
import threading

import pytest
from gradio_client import Client, handle_file
from photos import ROOT, example
from stand_in_hub import FREE, TOKEN, Hub

from benchmarks.harness import APP, ask, serving
from tongue_demo.data.examples import synthetic_examples
from tongue_demo.weights.loading import BUNDLED, open_weights

FETCH = """import sys
from tongue_demo.weights.loading import open_weights
print(open_weights(sys.argv[1]).manifest.version)"""

PUBLISH = ("-m", "tongue_demo", "publish", "lab/tongue")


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
    files = hub.repositories["model", "lab/tongue"].files
    assert set(files) == {".gitattributes", "README.md", *(path.name for path in BUNDLED.iterdir())}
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


def test_private_weights_need_the_token(hub, python):
    assert python(*PUBLISH, "--space", "--private").returncode == 0
    assert [each.private for each in hub.repositories.values()] == [True, True]
    assert "A private one needs HF_TOKEN" in python("-c", FETCH, "lab/tongue", token=None).stderr
    assert python("-c", FETCH, "lab/tongue").returncode == 0


def test_paid_hardware_is_refused_before_anything_is_uploaded(hub, python):
    run = python(*PUBLISH, "--space", "--hardware", "cpu-basic")
    assert (run.returncode, hub.repositories) == (2, {})
    assert "A free account gets only ZeroGPU" in run.stderr


def test_publishing_again_removes_our_stale_files_and_changes_hardware_on_request(hub, python):
    python(*PUBLISH, "--space")
    space, model = hub.repositories.values()
    before = [set(space.files), set(model.files)]
    space.files.update({"tongue_demo/gone.py": b"", "examples/gone.jpg": b"", "notes.md": b"the owner's"})
    model.files.update({"classifier-new.safetensors": b"", "notes.md": b"the owner's"})
    hub.pays = True
    python(*PUBLISH, "--space", "--hardware", "cpu-upgrade")
    assert [set(space.files), set(model.files)] == [names | {"notes.md"} for names in before]
    assert space.hardware == "cpu-upgrade"


def reads_on_zero_gpu(hub, folder, command, variables):
    """With the real `spaces` package, which emulates CUDA and wants a report of the start."""
    variables |= {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": hub.url, "ZEROGPU_OFFLOAD_DIR": str(folder)}
    with serving(folder, command, **variables) as server:
        client = Client(server.url, analytics_enabled=False)
        answer = client.predict(handle_file(example("fissures")), api_name="/analyze")
        finer = ask(server, {"example": synthetic_examples()[2].id, "layercam": "fissures"})
    assert hub.startup_reports == 1
    assert answer["readings"]["fissures"]["label"] == "present"
    assert "layercam fissures present" in finer["heat"]


def test_the_published_space_is_free_and_runs_on_the_pinned_weights(hub, python, variables, tmp_path):
    assert python(*PUBLISH, "--space").returncode == 0
    space, model = hub.repositories.values()
    assert space.hardware == FREE
    assert f"lab/tongue@{model.latest}".encode() in space.files["app.py"]
    assert space.files["packages.txt"] == (ROOT / "packages.txt").read_bytes()
    assert len(space.files["requirements.txt"].splitlines()) == len(
        (ROOT / "requirements.txt").read_text().splitlines()
    )
    assert not any(name.endswith(".safetensors") for name in space.files)
    for name, content in space.files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(content)
    reads_on_zero_gpu(hub, tmp_path, (sys.executable, "space/app.py"), variables)


def test_the_repository_as_it_stands_runs_on_zero_gpu(hub, tmp_path):
    reads_on_zero_gpu(hub, tmp_path, APP, {})
