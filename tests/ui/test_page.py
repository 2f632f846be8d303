"""The real server in a real browser, at phone and desktop width."""

import base64
import io
import json
import re
from pathlib import Path

import pillow_heif
import pytest
from axe_playwright_python.sync_playwright import Axe
from photos import encoded, example, flower, picture
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from benchmarks.harness import browser_path, chromium, serving

pytestmark = pytest.mark.skipif(not browser_path(), reason="needs Chromium or Chrome on PATH")
expect.set_options(timeout=30_000)
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "color_scheme": "light"},
    "desktop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(server, browser):
    """Opens the page as a new visitor. No visit may reach another host or raise a script error."""
    contexts, faults = [], []

    def visit(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on(
            "request",
            lambda request: request.url.startswith((server.url, "data:", "blob:")) or faults.append(request.url),
        )
        page.on("pageerror", faults.append)
        page.goto(server.url)
        page.wait_for_selector("#picker .choose")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=SCREENS)
def page(request, visit):
    return visit(**SCREENS[request.param])


def upload(page, content, picker="picker", name="photo.jpg"):
    content = content.read_bytes() if isinstance(content, Path) else content
    page.set_input_files(f"#{picker} input", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def verdict(page, feature):
    return page.locator(f"#table [data-feature={feature}] .verdict")


def heatmap(page):
    return page.locator("#heatmap img")


def download(page, button):
    with page.expect_download() as event:
        page.get_by_role("button", name=button).click()
    return Path(event.value.path()).read_text("utf-8")


def assert_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page, context=".td").response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"][:200]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []


def test_an_upload_is_read_and_a_refusal_clears_it(page):
    expect(page.locator("#picker .choose")).to_be_in_viewport()
    expect(page.locator("#disclaimer")).to_contain_text("no diagnosis")
    controls = page.locator("#outcome :is(input, button):visible")
    expect(controls).to_have_count(0)
    upload(page, example("fissures"))
    expect(verdict(page, "fissures")).to_have_text("present")
    expect(page.locator(".summary")).to_contain_text("fissures")
    expect(page.locator(".outlined")).to_be_in_viewport()
    expect(page.locator("#table tbody tr")).to_have_count(11)
    expect(page.locator("#gallery img")).to_have_count(4)
    assert_accessible(page)
    for content, message in ((encoded(flower(), "PNG"), "No tongue was found"), (b"<script>", "not an image")):
        upload(page, content)
        expect(page.locator("#refusal")).to_contain_text(message)
        expect(page.locator("#refusal")).to_be_in_viewport()
        expect(page.locator("#table tr, #heatmap img, .outlined")).to_have_count(0)
        expect(controls).to_have_count(0)
    assert_accessible(page)
    upload(page, encoded(picture().filter(ImageFilter.GaussianBlur(6)), "PNG"))
    expect(page.locator("#lead .warning")).to_contain_text("blurred")
    expect(verdict(page, "fissures")).to_contain_text(" or ")


def test_an_example_and_the_selector(page):
    page.locator("#picker").get_by_role("button", name="Example 7").click()
    expect(page.locator("#lead")).to_contain_text("Synthetic")
    uploads = []
    page.on("request", lambda request: "queue/join" in request.url and uploads.append(request))
    page.click("#table [data-feature=coating_color]")
    expect(page.locator("#heatmap figure")).to_have_attribute("data-feature", "coating_color")
    expect(heatmap(page)).to_be_in_viewport()
    page.locator("#class").get_by_label("yellow").check()
    expect(page.locator("#heatmap figure")).to_have_attribute("data-label", "yellow")
    page.click("#feature input")
    page.get_by_role("option", name="Spots").click()
    expect(page.locator("#heatmap figcaption")).to_contain_text("Spots: evidence for “present”")
    for change in (page.get_by_label("LayerCAM").check, lambda: page.locator("#opacity input[type=range]").fill("0.3")):
        before = heatmap(page).get_attribute("src")
        change()
        expect(heatmap(page)).not_to_have_attribute("src", before)
    assert not uploads  # nothing was analysed again

    page.get_by_role("button", name="Details for reviewers").click()
    expect(page.locator("#details")).to_contain_text("the UNet, on the whole frame")
    expect(page.locator("#details .tag")).to_have_count(2)  # the classes that are not learnt
    page.get_by_label("GrabCut").check()
    expect(page.locator("#details")).to_contain_text("grabcut")
    assert_accessible(page)


def test_downloads_stand_alone_and_carry_no_metadata(page, clean):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    upload(page, encoded(picture(), "JPEG", quality=98, exif=exif))
    expect(verdict(page, "fissures")).to_have_text("present")
    readings = json.loads(download(page, "Download JSON"))["readings"]
    assert all(abs(readings[name]["confidence"] - each.confidence) < 0.04 for name, each in clean.readings.items())
    report = download(page, "Download report")
    assert "model-labelled" in report
    assert not re.search(r'(src|href)="(?!data:)|<script', report)
    pictures = re.findall(r'src="data:image/jpeg;base64,([^"]+)', report + page.inner_html("#outcome"))
    assert len(pictures) == 15 + 6
    assert not any(Image.open(io.BytesIO(base64.b64decode(each))).getexif() for each in pictures)


def test_two_photos_are_compared(page):
    page.get_by_role("tab", name="Compare").click()
    upload(page, example("fissures"), "first")
    page.locator("#second").get_by_role("button", name="Example 1").click()
    expect(page.locator("#comparison [data-feature=fissures]")).to_have_class("differs")
    expect(page.locator("#comparison [data-feature=peeling]")).to_have_class("")
    assert_accessible(page)
    upload(page, b"no photo", "second")
    expect(page.locator("#comparison")).to_contain_text("not an image")
    expect(page.locator("#comparison table")).to_have_count(0)


def test_the_whole_page_changes_language(page):
    upload(page, example("fissures"))
    expect(verdict(page, "fissures")).to_have_text("present")
    page.get_by_label("简体中文").check()
    expect(verdict(page, "fissures")).to_have_text("有")
    expect(page.locator("#feature input")).to_have_value(re.compile("[一-鿿]"))
    expect(page.locator("#class")).to_contain_text(re.compile("[一-鿿]"))
    assert "舌象辨读报告" in download(page, "下载报告")
    assert set(re.findall("[A-Z]?[a-z]{4,}", page.inner_text("body"))) <= {"English", "Language", "Layer"}
    upload(page, b"no photo")
    expect(page.locator("#refusal")).to_contain_text("不是可读取的图片")
    for tab, name, content in (("指南", "guide", "liè wén"), ("模型", "model", "模型标注")):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f"#{name}")).to_contain_text(content)
        assert_accessible(page)


def test_a_chinese_browser_starts_in_chinese(visit):
    expect(visit(locale="zh-CN").locator("#picker .choose")).to_have_text("拍摄或选择照片")


def test_a_heic_gets_a_preview(visit):
    page, content = visit(), io.BytesIO()
    pillow_heif.from_pillow(picture()).save(content, enc_params={"preset": "ultrafast"})
    upload(page, content.getvalue(), name="IMG_1.HEIC")
    expect(page.locator("img.preview")).to_have_js_property("naturalWidth", 320)


def test_too_large_a_file_is_refused_in_place_and_hides_the_earlier_result(visit, tmp_path):
    page = visit()
    upload(page, example("fissures"))
    expect(page.locator(".outlined")).to_be_visible()
    (tmp_path / "big.jpg").write_bytes(bytes(50_000_001))
    page.set_input_files("#picker input", tmp_path / "big.jpg")
    expect(page.locator("#picker").get_by_text("the limit is 50 MB")).to_be_visible()
    expect(page.locator(".outlined")).to_be_hidden()


def test_a_full_queue_and_a_lost_server_are_explained_in_place(visit):
    page = visit()
    page.route("**/queue/join*", lambda route: route.fulfill(status=503, json={"detail": "Queue is full."}))
    upload(page, example("fissures"))
    expect(page.get_by_text("Too many photos are waiting")).to_be_visible()
    page.route("**/run/predict*", lambda route: route.fulfill(status=502))
    upload(page, example("fissures"))
    expect(page.locator("#picker").get_by_text("could not be sent")).to_be_visible()


def test_an_expired_result_asks_for_the_photo_again(visit):
    def forget(route):
        body = route.request.post_data_json
        route.continue_(post_data=json.dumps(body | {"data": ["a token that has gone", *body["data"][1:]]}))

    page = visit()
    upload(page, example("fissures"))
    expect(page.locator(".outlined")).to_be_visible()
    page.route("**/run/predict*", forget)
    page.click("#table [data-feature=spots]")
    expect(page.locator("#refusal")).to_contain_text("upload the photo again")
    expect(page.locator(".outlined")).to_have_count(0)


def test_simultaneous_visitors_each_get_their_own(visit):
    cracked, peeled = visit(), visit()
    upload(cracked, example("fissures"))
    upload(peeled, example("peeling"))
    for page, own, other in ((cracked, "fissures", "peeling"), (peeled, "peeling", "fissures")):
        expect(verdict(page, own)).to_have_text("present")
        for feature, probability in ((other, r"\([1-3]?\d%\)"), (own, r"\([89]\d%\)")):
            page.click(f"#table [data-feature={feature}]")
            expect(page.locator(f"#heatmap [data-feature={feature}]")).to_contain_text(re.compile(probability))
    assert heatmap(cracked).get_attribute("src") != heatmap(peeled).get_attribute("src")
