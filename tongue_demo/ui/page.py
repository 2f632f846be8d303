"""The Blocks page, and its one public endpoint."""

from typing import Any, NoReturn

import gradio as gr
from gradio_client.utils import is_http_url_like

from tongue_demo.errors import PhotoError
from tongue_demo.render.html import render
from tongue_demo.texts import LANGUAGES, text
from tongue_demo.ui.compare_tab import CompareTab
from tongue_demo.ui.examples import guide_pictures
from tongue_demo.ui.read_tab import ReadTab
from tongue_demo.ui.service import Service
from tongue_demo.ui.widgets import PRIVATE, QUEUED, UNQUEUED, Updates, html


def build_page(service: Service) -> gr.Blocks:
    illustrations = guide_pictures()
    with gr.Blocks(title=text("en", "page.title"), analytics_enabled=False) as page:
        with gr.Row(elem_id="top"):
            header = html("header")
            choices = [(name, code) for code, name in LANGUAGES.items()]
            language = gr.Radio(
                choices, value="en", label="Language · 语言", show_label=False, container=False, elem_id="language"
            )
        disclaimer = html("disclaimer")
        tabs = {}
        with gr.Tabs():
            with gr.Tab() as tabs["read"]:
                read = ReadTab(service)
            with gr.Tab() as tabs["compare"]:
                compare = CompareTab(service)
            with gr.Tab() as tabs["guide"]:
                guide = html("guide")
            with gr.Tab() as tabs["model"]:
                model = html("model")

        def localized_updates(language: str) -> Updates:
            return {
                header: render("page.header", language),
                disclaimer: render("page.disclaimer", language),
                guide: render("page.guide", language, illustrations),
                model: render("page.model", language, service.weights.manifest),
                **{tab: gr.update(label=text(language, f"page.{name}_tab")) for name, tab in tabs.items()},
                **read.localized_updates(language),
                **compare.localized_updates(language),
            }

        english = localized_updates("en")
        _start_with(english)
        relocalized = language.change(localized_updates, language, list(english), **UNQUEUED)
        read.connect(language, relocalized)
        compare.connect(language, relocalized)
        language.change(None, language, js="(code) => { document.documentElement.lang = code; }", **PRIVATE)
        page.load(None, None, language, js="() => navigator.language.startsWith('zh') ? 'zh' : 'en'", **PRIVATE)
        _add_endpoint(service)
    return page


def _start_with(updates: Updates) -> None:
    """Make these the components' first state, so that each text is named only once."""
    for component, update in updates.items():
        for name, value in (update if isinstance(update, dict) else {"value": update}).items():
            if name != "__type__":
                setattr(component, name, value)


def _add_endpoint(service: Service) -> None:
    def refuse(error: PhotoError) -> NoReturn:
        raise gr.Error(str(error), print_exception=False) from None

    def analyze(image: dict[str, str] | None) -> dict[str, Any]:
        """Read one tongue photo and return its eleven readings. They describe how it looks, and are no diagnosis."""
        try:
            return service.analyze_upload(image["path"] if image else "").to_dict()
        except PhotoError as error:
            refuse(error)

    async def leave_in_place(path: str) -> str:
        """Gradio would fetch a URL that a caller names."""
        return refuse(PhotoError("not_uploaded")) if is_http_url_like(path) else path

    photo, answer = gr.File(label="image", visible=False), gr.JSON(visible=False)
    photo.async_move_resource_to_block_cache = leave_in_place  # type: ignore[method-assign, assignment]
    gr.Button(visible=False).click(analyze, photo, answer, api_name="analyze", preprocess=False, **QUEUED)
