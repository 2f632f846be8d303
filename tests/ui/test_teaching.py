"""The examples, the guide, practice and comparison, with the synthetic pictures and with a teacher's own."""

import json
import shutil

import pytest
from browsing import assert_accessible, choose_example, downloaded_text, upload, verdict
from photos import encoded, example, flower, picture
from playwright.sync_api import expect

from benchmarks.harness import APP, serving
from tongue_demo.data.examples import synthetic_examples
from tongue_demo.features import FEATURES


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classroom")
    for number in range(1, 71):
        picture("red").resize((300 + number, 300)).save(folder / f"{number}.jpg")
    shutil.copy(example("fissures"), folder / "<b>mine.jpg")
    (folder / "broken.jpg").write_text("no photo")
    (folder / "labels.csv").write_text("照片,裂纹,舌色\n<b>mine,无,\n2,,绛\n", "gbk")
    with serving(tmp_path_factory.mktemp("server"), (*APP, "--examples", str(folder))) as running:
        yield running


def test_examples_are_named_marked_and_stepped_through(page):
    choose_example(page, "Peeling")
    expect(page.locator("#result .name")).to_contain_text("Synthetic")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#picker [aria-current=true]")).to_have_text("Ordinary")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(".steps b")).to_have_text("Fissures (3/8)")
    expect(verdict(page, "fissures")).to_have_text("present")


def test_a_reading_leads_to_its_entry_where_every_class_has_a_picture(page):
    choose_example(page, "Peeling")
    page.get_by_role("link", name="Coating texture in the guide").click()
    entry = page.locator("#guide-coating_texture")
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text("wiping")
    expect(page.locator("#guide .class-list img")).to_have_count(sum(map(len, FEATURES.values())))
    entry.get_by_role("button", name="Enlarge").first.click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 640)
    page.keyboard.press("Escape")
    page.locator("#guide nav").get_by_role("link", name="Spots").click()
    expect(page.locator("#guide-spots")).to_be_in_viewport()
    assert_accessible(page)


def answer(page, **answers):
    """Returns the id of the photo that was asked."""
    asked = page.get_attribute("#practice .shown img", "src").split("/")[-2]
    for feature, label in answers.items():
        page.check(f"#practice [name={feature}][value={label}]")
    page.get_by_role("button", name="Check").click()
    return asked


def test_practice_scores_by_the_key_and_brings_a_miss_back(page):
    keys = {each.id: each.labels["fissures"] for each in synthetic_examples("practice")}
    page.get_by_role("tab", name="Practice").click()
    page.get_by_text("Features to practise").click()
    for box in page.locator("[name=chosen]:not([value=fissures])").all():
        box.uncheck()
    asked = []
    for turn in range(5):
        key = keys[page.get_attribute("#practice .shown img", "src").split("/")[-2]]
        asked.append(answer(page, fissures=key if turn else ({"absent", "present"} - {key}).pop()))
        expect(page.locator(f"#practice .{'right' if turn else 'wrong'}")).to_contain_text(f"made to show: {key}")
        expect(page.locator("#practice .heatmap figcaption")).to_contain_text("Fissures")
        expect(page.locator("#practice .model")).to_contain_text("not the key")
        page.get_by_role("button", name="Next tongue").click()
    assert len(set(asked)) == 4
    assert asked[-1] == asked[0]
    assert_accessible(page)
    page.reload()
    page.get_by_role("tab", name="Practice").click()
    assert downloaded_text(page, "Save the score").splitlines()[1:] == ["Fissures,4,5"]


def test_a_comparison_is_summed_up_and_survives_a_refusal(page):
    page.get_by_role("tab", name="Compare").click()
    upload(page, example("fissures"), "first")
    upload(page, encoded(flower(), "PNG"), "second")
    expect(page.locator("#second .status")).to_contain_text("No tongue")
    choose_example(page, "Ordinary", "second")
    expect(page.locator(".differences")).to_contain_text("They differ in fissures")
    expect(page.locator(".differences")).to_be_in_viewport()
    expect(page.locator("#comparison [data-feature=peeling]")).to_have_class("")
    expect(page.locator("#comparison")).to_contain_text("B − A")
    page.select_option("[name=layer]", "fissures")
    expect(page.locator("#comparison figcaption")).to_contain_text(["Grad-CAM · Fissures"] * 2)
    assert_accessible(page)


def test_a_sure_class_against_a_choice_of_two_is_marked(visit):
    def in_doubt(route):
        reply = route.fetch().json()
        reply["shown"]["peeling"] = ["absent", "present"]
        route.fulfill(body=json.dumps(reply))

    page = visit()
    page.get_by_role("tab", name="Compare").click()
    page.route("**/page_api/read", in_doubt, times=1)
    for side in ("first", "second"):
        choose_example(page, "Ordinary", side)
    expect(page.locator(".differences")).to_have_text("They may differ in peeling.")


def test_a_teachers_folder_is_paged_in_order_with_its_labels(visit, classroom):
    page = visit(classroom.url)
    expect(page.locator("#picker .examples button")).to_have_text([str(number) for number in range(1, 25)])
    page.locator("#picker").get_by_role("button", name="Earlier").click()
    choose_example(page, "<b>mine")
    expect(page.locator("#result .name")).to_have_text("<b>mine")
    expect(verdict(page, "fissures")).to_have_text("present")
    expect(page.locator("#table [data-feature=fissures] .teacher")).to_have_text("absent")
    page.get_by_role("link", name="Fissures in the guide").click()
    expect(page.locator("[data-atlas='fissures absent'] figcaption")).to_have_text("<b>mine")


def test_the_teachers_sheet_is_the_key_where_the_model_disagrees(visit, classroom):
    page = visit(classroom.url)
    page.get_by_role("tab", name="Practice").click()
    page.get_by_text("Features to practise").click()
    page.uncheck("[name=chosen][value=tongue_color]")
    answer(page, fissures="absent")
    expect(page.locator("#practice .right")).to_contain_text("The teacher's label: absent")
    expect(page.locator("#practice .model")).to_contain_text("present")
