"""The one public endpoint, `/analyze`."""

from pathlib import Path
from typing import Any

import gradio as gr

from tongue_demo.errors import PhotoError
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.ui.routes import in_turn


class UploadedFile(gr.File):
    """Gradio would copy an upload, fetch a URL that a caller names, and answer a wrong argument with no reason."""

    is_template = True

    def __init__(self, label: str, visible: bool) -> None:
        super().__init__(label=label, visible=visible)
        self.data_model = None

    def api_info(self) -> dict[str, Any]:
        return gr.FileData.model_json_schema()

    async def async_move_resource_to_block_cache(self, url_or_file_path: str | Path | None) -> str | None:
        return str(url_or_file_path)


def add_endpoint(analyzer: Analyzer, uploads: Path) -> None:
    async def analyze(image: Any) -> dict[str, Any]:
        """Read one tongue photo and return its eleven readings. They describe how it looks, and are no diagnosis."""
        try:
            path = _uploaded(image, uploads)
            try:
                return await in_turn(lambda: analyzer.analyze(path).to_dict())
            finally:
                path.unlink(missing_ok=True)
        except PhotoError as error:
            raise gr.Error(str(error), print_exception=False) from None

    photo, answer = UploadedFile(label="image", visible=False), gr.JSON(visible=False)
    gr.Button(visible=False).click(analyze, photo, answer, api_name="analyze", preprocess=False)


def _uploaded(image: Any, uploads: Path) -> Path:
    if not (isinstance(image, dict) and isinstance(image.get("path"), str)):
        raise PhotoError("wrong_argument")
    path = Path(image["path"])
    if path.parent != uploads or not path.name.isalnum():
        raise PhotoError("not_uploaded")
    if not path.is_file():
        raise PhotoError("already_deleted")
    return path
