"""The first tab, on the real server in a real browser."""

import io
import json
import re
from datetime import date

import numpy as np
import pillow_heif
import pytest
from browsing import (
    assert_accessible,
    caption,
    choose_example,
    decoded,
    download,
    downloaded_text,
    status,
    upload,
    verdict,
)
from photos import at_arms_length, encoded, example, flower, in_display_p3, picture, selfie, with_location
from PIL import ImageFilter
from playwright.sync_api import expect

from tongue_demo.pipeline.faces import landmark_file


def test_an_upload_is_read_and_a_refusal_clears_it(page):
    expect(page.locator("#picker .choose")).to_be_in_viewport()
    expect(page.locator("#disclaimer")).to_contain_text("no diagnosis")
    expect(page.locator("#outcome :is(input, button):visible")).to_have_count(0)
    upload(page, example("fissures"))
    expect(verdict(page, "fissures")).to_have_text("present")
    expect(page.locator(".summary")).to_contain_text("with fissures")
    expect(page.locator("#result .marks")).to_be_in_viewport()
    expect(page.locator("#result .marks path[data-mark=fissures]")).to_be_visible()
    expect(page.locator("#table tbody tr")).to_have_count(11)
    assert page.inner_text("#result").count("model-labelled") == 1
    assert "100%" not in page.inner_text("#table")
    assert_accessible(page)
    for content, message in ((encoded(flower(), "PNG"), "No tongue was found"), (b"<script>", "not an image")):
        upload(page, content)
        expect(status(page)).to_contain_text(message)
        expect(status(page)).to_be_in_viewport()
        expect(page.locator("#table tr, #heatmap img, #gallery img")).to_have_count(0)
    assert_accessible(page)
    upload(page, encoded(picture().filter(ImageFilter.GaussianBlur(6)), "PNG"))
    expect(page.locator("#result .warning")).to_contain_text("blurred")
    expect(verdict(page, "fissures").locator(".choice")).to_have_count(2)
    expect(page.locator("#table [data-feature=fissures]")).not_to_contain_text("%")


def test_the_gallery_opens_full_screen_and_saves_large_pictures(page):
    upload(page, encoded(picture().resize((2000, 2000)), "JPEG"))
    expect(page.locator("#gallery img")).to_have_count(5)
    crop, mask, cutout, marks, photo = (
        decoded(each.get_attribute("src")) for each in page.locator("#gallery img").all()
    )
    assert crop.size == mask.size == cutout.size == marks.size
    assert max(crop.size) == max(photo.size) == 1024
    assert (mask.format, np.unique(mask).tolist()) == ("PNG", [0, 255])
    assert np.mean((np.asarray(cutout)[..., 3] > 127) == (np.asarray(mask)[..., 0] > 0)) > 0.995
    page.locator("#gallery img").nth(2).click()
    assert page.locator("#gallery .preview").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    assert re.fullmatch(
        rf"tongue-cutout-{date.today()}-\d+\.png", download(page, re.compile("^Download$")).suggested_filename
    )


def test_the_heatmap_fills_the_screen(page):
    choose_example(page, "Fissures")
    page.locator("#heatmap").get_by_role("button", name="Enlarge").click()
    expect(page.locator("dialog figcaption")).to_contain_text("Grad-CAM · Fissures")
    assert page.locator("dialog .stage").bounding_box()["height"] > 0.85 * page.viewport_size["height"]
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def test_choices_need_no_request_and_outlive_a_reload_until_cleared(visit):
    page = visit()
    upload(page, example("red-tip-spots"))
    expect(page.locator("#gallery img")).to_have_count(5)
    requests = []
    page.on("request", lambda request: request.url.startswith("http") and requests.append(request.url))
    page.context.set_offline(True)
    page.select_option("[name=feature]", "spots")
    expect(page.locator("#heatmap [data-heat]:visible")).to_have_attribute("data-heat", "gradcam spots present")
    page.click("#table [data-feature=coating_color] .reading")
    page.locator("#result .classes").get_by_label("white").focus()
    page.keyboard.press("ArrowRight")
    page.focus("[name=feature]")
    page.keyboard.press("Tab")
    page.locator("[name=opacity]").fill("0.3")
    page.uncheck("[name=mark][value=spots]")
    expect(page.locator("#result .marks path[data-mark=spots]")).to_be_hidden()
    expect(caption(page)).to_contain_text("Coating colour: evidence for “yellow”")
    assert "with spots" in downloaded_text(page, "Download report")
    page.wait_for_timeout(2500)
    assert not requests
    page.context.set_offline(False)
    page.reload()
    expect(caption(page)).to_contain_text("Coating colour: evidence for “yellow”")
    expect(page.locator("#gallery img")).to_have_count(5)
    page.get_by_role("button", name="Clear from this device").click()
    assert page.evaluate("JSON.stringify([sessionStorage, localStorage])").count("data:image") == 0
    expect(page.locator("#table tr, #gallery img")).to_have_count(0)


def test_the_saved_report_is_interactive_and_stands_alone(visit, tmp_path):
    page = visit()
    upload(page, with_location(picture()))
    saved = download(page, "Download report")
    assert str(date.today()) in saved.suggested_filename
    saved.save_as(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert not any(decoded(each).getexif() for each in re.findall(r'src="(data:[^"]+)', report))
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    page.click("#table [data-feature=shape] .reading")
    expect(caption(page)).to_contain_text("Shape")
    assert page.evaluate("[...document.images].every((each) => each.naturalWidth)")


@pytest.mark.parametrize("kind", ["close-up", "display p3", "arm's length", "sideways"])
def test_a_small_copy_without_metadata_reads_like_the_original(visit, analyzer, kind):
    photo, options = at_arms_length() if kind == "arm's length" else picture().resize((3400, 3400)), {}
    if kind == "display p3":
        photo, options["icc_profile"] = in_display_p3(photo)
    content = with_location(photo.rotate(90) if kind == "sideways" else photo, **options)
    page, sent = visit(), []
    page.route("**/page_api/read", lambda route: (sent.append(route.request.post_data_buffer), route.continue_()))
    upload(page, content, name="Li Wei.jpg")
    answer, whole = json.loads(downloaded_text(page, "Download JSON")), analyzer.analyze(content)
    assert 5_000 < sum(map(len, sent)) < 200_000
    assert not re.search(rb"Exif|Patient|Li Wei", b"".join(sent))
    assert answer["box"] == pytest.approx(whole.box, abs=0.02 * whole.quality.pixels)
    assert answer["warning_codes"] == whole.warning_codes
    gaps = [
        max(abs(answer["readings"][name]["probabilities"][label] - p) for label, p in each.probabilities.items())
        for name, each in whole.readings.items()
    ]
    assert np.mean(gaps) < 0.04


def test_a_file_that_the_browser_cannot_decode_goes_as_it_is(visit):
    page, content = visit(), io.BytesIO()
    pillow_heif.from_pillow(picture()).save(content, enc_params={"preset": "ultrafast"})
    upload(page, content.getvalue(), name="IMG_1.HEIC")
    expect(page.locator("#gallery img")).to_have_count(5)
    page.reload()
    page.get_by_label("LayerCAM").check()
    expect(caption(page)).to_contain_text("LayerCAM · Fissures")
    upload(page, example("fissures").read_bytes()[:30_000])
    expect(status(page)).to_contain_text("truncated")


def test_too_large_a_file_is_refused_in_place_and_hides_the_earlier_result(visit, tmp_path):
    page = visit()
    upload(page, example("fissures"))
    expect(page.locator(".summary")).to_be_visible()
    (tmp_path / "big.jpg").write_bytes(bytes(50_000_001))
    page.set_input_files("#picker input", tmp_path / "big.jpg")
    expect(status(page)).to_contain_text("the limit is 50 MB")
    expect(page.locator(".summary")).to_have_count(0)


def test_a_photo_can_be_pasted(visit):
    page = visit()
    page.evaluate(
        """(bytes) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "image.jpg"));
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        list(example("peeling").read_bytes()),
    )
    expect(verdict(page, "peeling")).to_have_text("present")


def test_a_reviewer_can_choose_the_papers_steps_and_undo_them(visit):
    page = visit()
    choose_example(page, "Fissures")
    page.get_by_label("GrabCut").check()
    expect(page.locator("#result .facts")).to_contain_text("grabcut")
    page.get_by_label("dlib's landmarks, as").check()
    expect(status(page)).to_contain_text("No face was found" if landmark_file() else "not installed")
    page.get_by_label("the automatic search").check()
    expect(page.locator(".summary")).to_be_visible()
    if landmark_file():
        upload(page, encoded(selfie(), "PNG"))
        expect(page.locator("#result .facts")).to_contain_text("light-unet")
        page.get_by_label("dlib's landmarks, as").check()
        expect(page.locator("#result [data-layer=box] circle")).to_have_count(68)


def test_the_whole_page_changes_language_and_remembers_it(page):
    upload(page, example("fissures"))
    expect(verdict(page, "fissures")).to_have_text("present")
    page.get_by_label("简体中文").check()
    expect(page.locator(".summary")).to_contain_text("有裂纹")
    page.reload()
    expect(page).to_have_title("舌象辨读")
    expect(page.locator("#gallery")).to_contain_text("掩膜")
    assert "舌象辨读报告" in downloaded_text(page, "下载报告")
    assert set(re.findall("[A-Z]?[a-z]{4,}", page.inner_text("body"))) <= {"English", "Layer", "dlib"}
    upload(page, b"no photo")
    expect(status(page)).to_contain_text("不是可读取的图片")
    for tab, name, content in (("指南", "guide", "liè wén"), ("模型", "model", "模型标注")):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f"#{name}")).to_contain_text(content)
        assert_accessible(page)


def test_a_chinese_browser_starts_in_chinese(visit):
    expect(visit(locale="zh-CN").locator("#picker .choose")).to_have_text("拍摄或选择照片")


def test_the_model_tab_leads_with_the_unseen_source_and_cites_both_papers(visit):
    page = visit()
    page.get_by_role("tab", name="Model").click()
    expect(page.locator("#model tbody tr").first).to_contain_text(
        re.compile(r"never trained on.*74 photos.*passes agree")
    )
    for words in ("Mean of 11", "MIoU", "Jiawei Li", "Vibha Bhatnagar"):
        expect(page.locator("#model")).to_contain_text(words)
