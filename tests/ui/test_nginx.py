"""The configuration in docs/deployment.md, on a real nginx."""

import re
import subprocess
import time
from contextlib import suppress

import httpx
import pytest
from browsing import status, upload, verdict
from gradio_client import Client, handle_file
from photos import ROOT, encoded, example, picture
from playwright.sync_api import expect

from benchmarks.harness import free_port, program, serving

TEMPORARY = "".join(f"{kind}_temp_path temporary;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@pytest.fixture(scope="module")
def proxies(tmp_path_factory):
    """The page's address behind the documented block, and behind one that keeps nginx's own limit of 1 MB."""
    folder, ports = tmp_path_factory.mktemp("nginx"), (free_port(), free_port())
    (block,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text("utf-8"), re.DOTALL)
    with serving(folder, GRADIO_ROOT_PATH="/tongue") as server:
        block = block.replace("http://127.0.0.1:7860", server.url)
        blocks = block, re.sub("client_max_body_size.*", "", block)
        servers = "".join(
            f"server {{ listen 127.0.0.1:{port}; {each} }}" for port, each in zip(ports, blocks, strict=True)
        )
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {TEMPORARY} {servers} }}"
        )
        with subprocess.Popen(
            [program("nginx", "/usr/sbin/nginx"), "-p", folder, "-c", "nginx.conf", "-e", "log"]
        ) as nginx:
            urls = [f"http://127.0.0.1:{port}/tongue/" for port in ports]
            while nginx.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(urls[0])
                    break
                time.sleep(0.1)
            yield urls
            nginx.terminate()


def test_the_page_and_the_endpoint_work_at_a_sub_path(visit, proxies):
    page = visit(proxies[0])
    upload(page, encoded(picture(), "TIFF"))
    expect(verdict(page, "fissures")).to_have_text("present")
    expect(page.locator("#picker .examples img").first).to_have_js_property("naturalWidth", 200)
    answer = Client(proxies[0], analytics_enabled=False).predict(handle_file(example("fissures")), api_name="/analyze")
    assert answer["readings"]["fissures"]["label"] == "present"


def test_the_proxys_limit_is_named(visit, proxies):
    page = visit(proxies[1])
    upload(page, encoded(picture(), "TIFF"))
    expect(status(page)).to_contain_text("too large for the proxy")
