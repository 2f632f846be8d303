"""Firefox, and a Chromium with a camera."""

import numpy as np
import pytest
from browsing import decoded, verdict
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from photos import at_arms_length, encoded, picture, with_location
from PIL import ImageOps
from playwright.sync_api import expect

from benchmarks.harness import chromium, free_port, program


@pytest.fixture
def firefox(tmp_path):
    binary = program("firefox-esr", "firefox")
    browser = Marionette(bin=binary, port=free_port(), headless=True, gecko_log=str(tmp_path), startup_timeout=180)
    browser.start_session()
    browser.timeout.implicit = 60
    yield browser
    browser.cleanup()


def test_the_main_flow_in_firefox(firefox, server, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    (tmp_path / "photo.jpg").write_bytes(with_location(at_arms_length()))
    firefox.navigate(server.url)
    find("#picker input").send_keys(str(tmp_path / "photo.jpg"))
    assert find("#table [data-feature=fissures] .verdict").text == "present"
    assert decoded(find("#gallery img").get_attribute("src")).width > 400
    find("#table [data-feature=shape] button").click()
    Wait(firefox, 60).until(lambda _: firefox.execute_script("return sessionStorage['tongue-read']"))
    firefox.refresh()
    assert "Grad-CAM · Shape" in find("#heatmap figcaption").text


def test_the_webcam_counts_down_and_saves_unmirrored(server, tmp_path):
    frame = ImageOps.pad(picture(), (1280, 720), centering=(0, 0.5))
    (tmp_path / "camera.mjpeg").write_bytes(encoded(frame, "JPEG", quality=95) * 3)
    camera = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}"
    with chromium(*camera) as browser:
        page = browser.new_page(permissions=["camera"])
        page.goto(server.url)
        page.locator("#picker").get_by_role("button", name="Use the webcam").click()
        expect(page.locator("dialog svg")).to_be_visible()
        page.get_by_role("button", name="Take the photo in 3 seconds").click()
        expect(page.locator("dialog output")).to_have_text("2")
        expect(verdict(page, "fissures")).to_have_text("present")
        left, right = np.hsplit(np.asarray(decoded(page.locator("#gallery img").nth(4).get_attribute("src"))), 2)
    assert left.mean() > 3 * right.mean()
