"""The pieces that the tabs are built from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.blocks import Block

from tongue_demo.photo.limits import MAX_UPLOAD_BYTES
from tongue_demo.render.html import render
from tongue_demo.ui.service import TURNED_AWAY, Service

Updates = dict[Block, Any]

# Handlers take the browser's values as they are, because nothing is kept in Gradio's sessions to check them against.
PRIVATE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "preprocess": False}
UNQUEUED: dict[str, Any] = PRIVATE | {"queue": False, "trigger_mode": "always_last"}
QUEUED: dict[str, Any] = {"concurrency_id": "analysis", "concurrency_limit": 2}


def html(name: str, *classes: str, js: str | None = None) -> gr.HTML:
    return gr.HTML(elem_id=name, elem_classes=["td", *classes], apply_default_css=False, js_on_load=js)


class Picker:
    """The control that takes a photo, and the token of that photo's outcome."""

    def __init__(self, service: Service, name: str, label: str, with_tips: bool = False) -> None:
        self.service, self.name, self.label, self.with_tips = service, name, label, with_tips
        self.control = html(name, js=Path(__file__).with_name("picker.js").read_text("utf-8"))
        self.token = gr.Textbox(visible=False)

    def localized_updates(self, language: str) -> Updates:
        return {
            self.control: render(
                "page.picker", language, self.label, self.service.examples, MAX_UPLOAD_BYTES, self.with_tips
            )
        }

    def on_photo(
        self, show: Callable[..., Updates], inputs: Sequence[gr.Component], outputs: Sequence[Any], outcome: str
    ) -> None:
        """Call `show(visit, *inputs)` with each chosen photo's outcome, and scroll to the selector `outcome`."""

        def answer(token: str, *values: Any) -> Updates:
            return {self.token: token} | show(self.service.visit(token), *values)

        def receive(event: gr.EventData, *values: Any) -> Updates:
            return answer(self.service.receive(event._data), *values)

        state = f'(document.querySelector("#{self.name} [data-state]")?.dataset ?? {{}})'
        reveal = f"""() => requestAnimationFrame(() => {{
            delete {state}.state;
            document.querySelector("{outcome}")?.scrollIntoView({{behavior: "smooth", block: "start"}});
        }})"""
        outputs = [self.token, *outputs]
        reading = self.control.submit(receive, inputs, outputs, trigger_mode="multiple", **PRIVATE, **QUEUED)
        reading.success(None, js=reveal, **PRIVATE)
        excuse = reading.failure(lambda *values: answer(TURNED_AWAY, *values), inputs, outputs, **UNQUEUED)
        excuse.success(None, js=reveal, **PRIVATE)
        # Not even that was answered, so the connection is gone.
        excuse.failure(None, js=f"() => {{ {state}.state = 'failed'; }}", **PRIVATE)
