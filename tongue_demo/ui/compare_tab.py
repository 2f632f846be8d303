"""The second tab: two photos side by side."""

from typing import Any

import gradio as gr
from gradio.events import Dependency

from tongue_demo.render.html import render
from tongue_demo.ui.service import Service
from tongue_demo.ui.widgets import UNQUEUED, Picker, Updates, html


class CompareTab:
    def __init__(self, service: Service) -> None:
        self.service = service
        with gr.Column(elem_classes="with-picker"):
            with gr.Row():
                self.pickers = [Picker(service, side, f"compare.{side}") for side in ("first", "second")]
            self.comparison = html("comparison", "outcome")

    def localized_updates(self, language: str) -> Updates:
        first, second = (picker.localized_updates(language) for picker in self.pickers)
        return first | second | self._show(language, None, None)

    def connect(self, language: gr.Radio, relocalized: Dependency) -> None:
        tokens = [picker.token for picker in self.pickers]
        redraw: dict[str, Any] = {
            "fn": self._show,
            "inputs": [language, *tokens],
            "outputs": [self.comparison],
        } | UNQUEUED
        relocalized.then(**redraw)
        gr.on([token.change for token in tokens], **redraw)
        for picker in self.pickers:
            picker.on_photo(
                lambda _visit: {self.comparison: ""},
                [],
                [self.comparison],
                outcome="#comparison" if picker is self.pickers[1] else "#second",
            )

    def _show(self, language: str, *tokens: str | None) -> Updates:
        visits = [self.service.visit(token) if token else None for token in tokens]
        return {self.comparison: render("page.comparison", language, visits)}
