import os
import shutil
import subprocess
import sys

import httpx
from gradio_client import Client, handle_file
from huggingface_hub import SpaceCard
from photos import ROOT, example

from benchmarks.harness import serving


def test_a_wheel_analyzes_and_serves_from_another_folder(tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "runs", "*.egg-info")
    )
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--target", site, source],
        check=True,
    )
    shutil.rmtree(source)
    command, variables = (sys.executable, str(site / "bin/tongue-demo")), {"PYTHONPATH": str(site)}
    options = {"env": os.environ | variables, "cwd": tmp_path, "text": True}
    assert str(site) in subprocess.check_output(
        [sys.executable, "-c", "from tongue_demo.data.examples import *; print(SYNTHETIC)"], **options
    )
    assert "Fissures" in subprocess.check_output([*command, "analyze", example("fissures")], **options)
    with serving(tmp_path, (*command, "serve"), **variables) as server:
        client = Client(server.url, analytics_enabled=False)
        assert (
            client.predict(handle_file(example("fissures")), api_name="/analyze")["readings"]["fissures"]["label"]
            == "present"
        )
        assert httpx.get(f"{server.url}/page_api/static/main.js").is_success


def test_the_repository_is_a_space():
    card = SpaceCard.load(ROOT / "README.md").data
    assert (card.sdk, card.app_file) == ("gradio", "app.py")
    assert card.python_version in ("3.10", "3.12")  # all that ZeroGPU has
    assert f"gradio>={card.sdk_version.removesuffix('.0')}," in (ROOT / "requirements.txt").read_text()
