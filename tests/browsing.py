"""What the page's tests do as a visitor."""

import base64
import io
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 640}, "color_scheme": "light"},
    "projector": {"viewport": {"width": 1920, "height": 1080}, "color_scheme": "dark"},
}
READ = "**/page_api/read"


def upload(page, content, picker="picker", name="photo.jpg"):
    content = content.read_bytes() if isinstance(content, Path) else content
    page.set_input_files(f"#{picker} input", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def choose_example(page, name, picker="picker"):
    page.locator(f"#{picker}").get_by_role("button", name=name, exact=True).click()


def verdict(page, feature):
    return page.locator(f"#table [data-feature={feature}] .verdict")


def status(page):
    return page.locator("#outcome .status")


def caption(page):
    return page.locator("#heatmap figcaption")


def download(page, button):
    with page.expect_download() as event:
        page.get_by_role("button", name=button).click()
    return event.value


def downloaded_text(page, button):
    return Path(download(page, button).path()).read_text("utf-8-sig")


def decoded(uri):
    return Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2])))


def held_requests(page):
    """Each request for a reading waits in this list, until the test lets it go on or drops it."""
    held = []
    page.route(READ, lambda route: held.append(route))
    return held


def wait_for(page, condition):
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise TimeoutError


def assert_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page, context=".td, [role=tablist]").response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"][:200]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []
