"""The first tab: one photo, its readings, and their heatmaps."""

import json
from typing import Any

import gradio as gr
from gradio.events import Dependency

from tongue_demo.features import FEATURES
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import pictures
from tongue_demo.render.html import class_name, render, report
from tongue_demo.texts import text
from tongue_demo.ui.service import Outcome, Service
from tongue_demo.ui.widgets import PRIVATE, QUEUED, UNQUEUED, Picker, Updates, html

ROW_TAPPED = """element.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-feature]");
    if (!row) return;
    trigger("select", { feature: row.dataset.feature });
    document.querySelector("#heatmap").scrollIntoView({ behavior: "smooth", block: "nearest" });
});"""
SAVE = """(file) => {
    if (!file) return;
    const { name, content, type } = JSON.parse(file);
    const href = URL.createObjectURL(new Blob([content], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
}"""


class ReadTab:
    def __init__(self, service: Service) -> None:
        self.service = service
        with gr.Column(elem_classes="with-picker"):
            self.picker = Picker(service, "picker", "page.upload", with_tips=True)
            with gr.Column(elem_id="outcome", elem_classes="outcome"):
                self.refusal = html("refusal")
                with gr.Column(elem_id="result"):
                    self._lay_out_result()
        self.download = gr.Textbox(visible=False)

    def _lay_out_result(self) -> None:
        with gr.Row():
            with gr.Column():
                self.lead = html("lead")
                self.table = html("table", js=ROW_TAPPED)
            with gr.Column():
                self.heatmap = html("heatmap")
                self.feature = gr.Dropdown(list(FEATURES), filterable=False, interactive=True, elem_id="feature")
                self.label = gr.Radio(interactive=True, elem_id="class")
                self.method = gr.Radio(["gradcam"], value="gradcam", interactive=True, elem_id="method")
                self.opacity = gr.Slider(
                    0, 1, pictures.DEFAULT_OPACITY, step=0.05, interactive=True, elem_id="opacity", buttons=[]
                )
                with gr.Row(equal_height=True):
                    self.save_report, self.save_json = gr.Button(min_width=140), gr.Button(min_width=140)
        self.gallery = html("gallery")
        with gr.Accordion(open=False, elem_id="reviewer") as self.reviewer:
            self.segmenter = gr.Radio(["network"], value="network", interactive=True, elem_id="segmenter")
            self.details = html("details")

    @property
    def outputs(self) -> list[Any]:
        panels = [self.refusal, self.lead, self.table, self.heatmap, self.gallery, self.details]
        return [*panels, self.feature, self.label, self.segmenter]

    def localized_updates(self, language: str) -> Updates:
        def choices(label: str, *values: str) -> dict[str, Any]:
            return gr.update(
                label=text(language, label), choices=[(text(language, f"page.{each}"), each) for each in values]
            )

        features = [(text(language, f"features.{feature}.name"), feature) for feature in FEATURES]
        return self.picker.localized_updates(language) | {
            self.feature: gr.update(label=text(language, "page.feature"), choices=features),
            self.label: gr.update(label=text(language, "page.class")),
            self.method: choices("page.method", "gradcam", "layercam"),
            self.segmenter: choices("page.outline_with", "network", "grabcut"),
            self.opacity: gr.update(label=text(language, "page.opacity")),
            self.save_report: text(language, "page.download_report"),
            self.save_json: text(language, "page.download_json"),
            self.reviewer: gr.update(label=text(language, "result.details")),
        }

    def connect(self, language: gr.Radio, relocalized: Dependency) -> None:
        view = [language, self.method, self.opacity]
        state = [self.picker.token, self.feature, self.label, *view]
        heat: dict[str, Any] = {"inputs": state, "outputs": self.outputs, **UNQUEUED}
        self.picker.on_photo(self._show_new, view, self.outputs, outcome="#outcome")
        gr.on([self.label.input, self.method.input, self.opacity.input], self._switch, **heat)
        self.feature.input(lambda token, feature, _label, *view: self._switch(token, feature, None, *view), **heat)
        self.table.select(self._tap, **heat)
        relocalized.then(self._show_again, **heat)
        self.segmenter.input(self._outline_again, [self.segmenter, *state], self.outputs, **PRIVATE, **QUEUED)
        for button, save in ((self.save_report, self._as_report), (self.save_json, self._as_json)):
            self._connect_download(button, save, language)

    def _connect_download(self, button: gr.Button, save: Any, language: gr.Radio) -> None:
        def prepare(token: str, language: str) -> Updates:
            visit = self.service.visit(token)
            if not visit.result:
                return {self.download: ""} | self._refuse(visit, language)
            return {self.download: json.dumps(save(visit, language))}

        prepared = button.click(prepare, [self.picker.token, language], [self.download, *self.outputs], **UNQUEUED)
        prepared.success(None, self.download, js=SAVE, **PRIVATE)

    def _as_report(self, visit: Outcome, language: str) -> dict[str, str]:
        assert visit.result
        content = report(visit.result, language, text(language, "result.synthetic") * visit.synthetic)
        return {"name": "tongue-reading.html", "type": "text/html", "content": content}

    def _as_json(self, visit: Outcome, _language: str) -> dict[str, str]:
        assert visit.result
        return {
            "name": "tongue-reading.json",
            "type": "application/json",
            "content": json.dumps(visit.result.to_dict(), indent=1),
        }

    def _show_new(self, visit: Outcome, *view: Any) -> Updates:
        feature = next(iter(visit.result.standing_out if visit.result else []), "tongue_color")
        return self._show(visit, feature, None, *view) | {self.segmenter: gr.update(value="network")}

    def _show_again(self, token: str, *selection: Any) -> Updates:
        return self._show(self.service.visit(token), *selection) if token else {self.refusal: ""}

    def _outline_again(self, segmenter: str, token: str, *selection: Any) -> Updates:
        self.service.outline_again(token, segmenter)
        return self._show_again(token, *selection)

    def _tap(self, event: gr.EventData, token: str, _feature: str, _label: str, *view: Any) -> Updates:
        return self._switch(token, event._data["feature"], None, *view)

    def _switch(self, token: str, feature: str, label: str | None, language: str, *look: Any) -> Updates:
        visit = self.service.visit(token)
        return (
            self._heat(visit.result, feature, label, language, *look) if visit.result else self._refuse(visit, language)
        )

    def _show(self, visit: Outcome, feature: str, label: str | None, language: str, *look: Any) -> Updates:
        if not visit.result:
            return self._refuse(visit, language)
        return self._heat(visit.result, feature, label, language, *look) | {
            self.refusal: "",
            self.lead: render("result.lead", language, visit.result, visit.synthetic),
            self.table: render("result.table", language, visit.result, True),
            self.gallery: render("result.pictures_and_measurements", language, visit.result, visit.preview),
            self.details: render("result.details", language, visit.result),
        }

    def _heat(
        self, result: Analysis, feature: str, label: str | None, language: str, method: str, opacity: float
    ) -> Updates:
        label = label if label in FEATURES[feature] else pictures.class_to_show(result, feature)
        overlay = self.service.heat_overlay(result, feature, label, method, min(max(opacity or 0, 0), 1))
        return {
            self.heatmap: render("result.heatmap", language, result, feature, label, overlay),
            self.feature: gr.update(value=feature),
            self.label: gr.update(
                value=label, choices=[(class_name(language, feature, each), each) for each in FEATURES[feature]]
            ),
        }

    def _refuse(self, visit: Outcome, language: str) -> Updates:
        cleared: Updates = dict.fromkeys((self.lead, self.table, self.heatmap, self.gallery, self.details), "")
        return cleared | {self.refusal: render("page.refusal", language, visit)}
