"""The Blocks page. Each panel comes in both languages, and static/main.js brings it to life."""

from collections.abc import Sequence
from typing import Any

import gradio as gr
from markupsafe import Markup

from tongue_demo.data.examples import Example
from tongue_demo.photo.limits import MAX_UPLOAD_BYTES
from tongue_demo.render.html import render
from tongue_demo.texts import LANGUAGES, catalogue, text
from tongue_demo.ui.answers import example_name
from tongue_demo.weights.manifest import Manifest
from tongue_demo.weights.papers import CITATIONS

TABS = ("read", "compare", "practice", "guide", "model")
# Relative to the page, so that it also works under a sub-path.
MOUNT = """const base = new URL(location.pathname.replace(/\\/?$/, "/page_api/"), location);
import(new URL("static/main.js", base)).then(({ mount }) => mount(element, props, trigger));"""


def build_page(
    manifest: Manifest, examples: Sequence[Example], practice: Sequence[Example], guide: Sequence[Example]
) -> gr.Blocks:
    with gr.Blocks(title=text("en", "page.title"), analytics_enabled=False, fill_width=True) as page:
        header = _panel("header", settings=_settings(examples, practice))
        with gr.Tabs(elem_id="tabs") as tabs:
            with _tab("read") as read_tab:
                read = _panel("read")
                gallery = gr.Gallery(
                    elem_id="gallery",
                    show_label=False,
                    columns=5,
                    object_fit="contain",
                    buttons=["download", "fullscreen"],
                    interactive=False,
                )
                _panel("reviewer")
            with _tab("compare") as compare_tab:
                _panel("compare")
            with _tab("practice") as practice_tab:
                _panel("practice")
            with _tab("guide") as guide_tab:
                _panel(
                    "guide",
                    {each.name: each.id for each in guide},
                    [each for each in examples if not each.is_synthetic],
                )
            with _tab("model") as model_tab:
                _panel("model", manifest, CITATIONS)
        # These listeners run in the browser alone: they hand what the panels hold to Gradio's own components.
        read.change(None, None, gallery, js="() => [window.tongue.gallery]", api_visibility="private")
        read.select(None, None, tabs, js="() => ({ __type__: 'update', selected: 'guide' })", api_visibility="private")
        header.change(
            None,
            None,
            [read_tab, compare_tab, practice_tab, guide_tab, model_tab],
            js="() => window.tongue.tabs.map((label) => ({ __type__: 'update', label }))",
            api_visibility="private",
        )
    return page


def _tab(name: str) -> gr.Tab:
    return gr.Tab(text("en", f"page.{name}_tab"), id=name)


def _panel(name: str, *arguments: Any, **props: Any) -> gr.HTML:
    markup = {language: render(f"{name}.panel", language, *arguments) for language in LANGUAGES}
    return gr.HTML(
        elem_id=name, elem_classes="td", apply_default_css=False, js_on_load=MOUNT, panel=name, markup=markup, **props
    )


def _settings(examples: Sequence[Example], practice: Sequence[Example]) -> dict[str, Any]:
    def listed(each: Example) -> dict[str, Any]:
        names = {language: example_name(each, language) for language in LANGUAGES}
        return {"id": each.id, "names": names, "labels": each.labels, "synthetic": each.is_synthetic}

    return {
        "texts": {language: catalogue(language) for language in LANGUAGES},
        "reports": {language: render("report.page", language, Markup("<!--result-->")) for language in LANGUAGES},
        "examples": list(map(listed, examples)),
        "practice": list(map(listed, practice)),
        "tabs": TABS,
        "limit": MAX_UPLOAD_BYTES,
    }
