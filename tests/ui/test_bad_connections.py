"""Replies that are delayed, reordered and dropped: the latest choice always wins, and nothing is lost."""

import pytest
from browsing import READ, SCREENS, caption, choose_example, held_requests, status, upload, verdict, wait_for
from photos import example
from playwright.sync_api import expect


@pytest.fixture
def page(visit):
    return visit(**SCREENS["phone"])


def release(page, *routes):
    for route in routes:
        route.continue_()
        page.wait_for_timeout(600)


def test_a_second_photo_wins_over_a_late_first(page):
    held = held_requests(page)
    for count, name in enumerate(("fissures", "peeling"), 1):
        upload(page, example(name))
        wait_for(page, lambda count=count: len(held) == count)
    expect(status(page).get_by_role("button", name="Cancel")).to_be_in_viewport()
    release(page, held[1])
    expect(verdict(page, "peeling")).to_have_text("present")
    release(page, held[0])
    expect(verdict(page, "fissures")).to_have_text("absent")


def test_a_stalled_upload_can_be_cancelled(page):
    held = held_requests(page)
    upload(page, example("fissures"))
    wait_for(page, lambda: held)
    page.get_by_role("button", name="Cancel").click()
    release(page, *held)
    expect(status(page)).to_have_attribute("data-state", "empty")
    expect(page.locator(".summary")).to_have_count(0)


def test_a_late_layer_cam_lands_neither_under_grad_cam_nor_on_the_next_photo(page):
    choose_example(page, "Fissures")
    expect(caption(page)).to_contain_text("Grad-CAM · Fissures")
    held = held_requests(page)
    page.get_by_label("LayerCAM").check()
    page.get_by_label("Grad-CAM").check()
    wait_for(page, lambda: held)
    release(page, held.pop())
    page.wait_for_selector("#heatmap [data-heat^=layercam]", state="attached", timeout=90_000)
    expect(page.locator("#heatmap [data-heat]:visible")).to_have_attribute("data-heat", "gradcam fissures present")
    page.select_option("[name=feature]", "shape")
    page.get_by_label("LayerCAM").check()
    choose_example(page, "Peeling")
    wait_for(page, lambda: len(held) == 2)
    release(page, *reversed(held))
    expect(verdict(page, "peeling")).to_have_text("present")
    expect(page.locator("#heatmap [data-heat^=layercam]")).to_have_count(0)


def test_late_grabcut_readings_do_not_land_under_unet(page):
    choose_example(page, "Fissures")
    expect(page.locator(".summary")).to_be_visible()
    held = held_requests(page)
    for count, name in enumerate(("GrabCut", "UNet"), 1):
        page.get_by_label(name).check()
        wait_for(page, lambda count=count: len(held) == count)
    release(page, *reversed(held))
    expect(page.locator("#result .facts")).to_contain_text("light-unet")


def test_a_photo_chosen_offline_is_sent_when_the_connection_is_back(page):
    page.context.set_offline(True)
    upload(page, example("fissures"))
    expect(status(page)).to_contain_text("connection was lost")
    expect(status(page)).to_be_in_viewport()
    page.context.set_offline(False)
    expect(verdict(page, "fissures")).to_have_text("present")


def test_a_dropped_layer_cam_keeps_the_result_and_can_be_tried_again(page):
    choose_example(page, "Fissures")
    expect(page.locator(".summary")).to_be_visible()
    page.route(READ, lambda route: route.abort(), times=1)
    page.get_by_label("LayerCAM").check()
    caption(page).get_by_role("button", name="Try again").click()
    expect(caption(page)).to_contain_text("LayerCAM · Fissures")


@pytest.mark.parametrize(("code", "message"), [(503, "Too many photos are waiting"), (502, "did not answer properly")])
def test_a_failing_server_is_explained_and_the_photo_kept(page, code, message):
    page.route(READ, lambda route: route.fulfill(status=code, body="<html>"), times=1)
    upload(page, example("fissures"))
    expect(status(page)).to_contain_text(message)
    page.get_by_role("button", name="Try again").click()
    expect(verdict(page, "fissures")).to_have_text("present")
