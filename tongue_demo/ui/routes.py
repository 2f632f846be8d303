"""What the page asks of the server, beside Gradio's own routes."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from tongue_demo.data.examples import PACKAGE, THUMBNAIL
from tongue_demo.errors import PhotoError
from tongue_demo.photo.limits import MAX_UPLOAD_BYTES
from tongue_demo.photo.reading import read_photo
from tongue_demo.render.pictures import LONGEST, encoded
from tongue_demo.ui.answers import Question, Reader, refusal

Result = TypeVar("Result")
MOST_WAITING = 256
FORM_BYTES = 10_000  # around the file
TOO_LARGE = PhotoError("too_many_bytes", {"limit": MAX_UPLOAD_BYTES // 10**6})
SCRIPTS = {path.name: path for folder in ("ui/static", "render/templates") for path in (PACKAGE / folder).glob("*.js")}

# One thread does all network work: each photo then has every core, and memory has one peak.
_worker = ThreadPoolExecutor(1)


async def in_turn(work: Callable[..., Result], *arguments: object) -> Result:
    return await asyncio.wrap_future(_worker.submit(work, *arguments))


class Routes:
    def __init__(self, reader: Reader, uploads: Path) -> None:
        self.reader, self.uploads = reader, uploads
        self._turn, self._waiting = asyncio.Lock(), 0

    def all(self) -> list[BaseRoute]:
        packed = [Middleware(GZipMiddleware, compresslevel=6)]
        return [
            Route("/page_api/read", self.read, methods=["POST"], middleware=packed),
            Route("/page_api/examples/{id}/{kind}", self.example),
            Route("/page_api/static/{name}", _script, middleware=packed),
            # Gradio's own would keep a file under its name, share it between callers, and serve it back.
            Route("/gradio_api/upload", self.upload, methods=["POST"]),
            Route("/gradio_api/{kind:str}={path:path}", lambda _: Response(status_code=404)),
            Route("/gradio_api/file/{path:path}", lambda _: Response(status_code=404)),
        ]

    async def read(self, request: Request) -> Response:
        if _is_too_large(request):
            return JSONResponse(refusal(TOO_LARGE), 413)
        if self._waiting >= MOST_WAITING:
            return JSONResponse(refusal(PhotoError("busy")), 503)
        try:
            async with request.form(max_files=2, max_fields=1) as form:  # leaving it deletes the files
                question = Question.model_validate_json(str(form.get("question")))
                files = [each for each in form.getlist("picture") if isinstance(each, UploadFile)]
                return await self._answer(request, question, files)
        except (ValidationError, ClientDisconnect):
            return Response(status_code=400)

    async def _answer(self, request: Request, question: Question, files: list[UploadFile]) -> Response:
        self._waiting += 1
        try:
            async with self._turn:
                if await request.is_disconnected():  # its visitor has chosen another photo
                    raise ClientDisconnect
                answer = await in_turn(self.reader.answer, question, [await each.read() for each in files])
        finally:
            self._waiting -= 1
        return JSONResponse(answer, headers={"Cache-Control": "no-store"})

    def example(self, request: Request) -> Response:
        """Encoded again, since a teacher's file may hold a place and a name."""
        example, small = self.reader.examples.get(request.path_params["id"]), request.path_params["kind"] == "thumbnail"
        try:
            if not example:
                raise PhotoError("example_changed")
            picture = (small and example.thumbnail) or encoded(
                read_photo(example.content()).overview(THUMBNAIL if small else LONGEST)
            )
        except PhotoError:
            return Response(status_code=404)
        return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})

    async def upload(self, request: Request) -> Response:
        """For `/analyze`, which deletes the file as it answers."""
        if _is_too_large(request):
            return Response(str(TOO_LARGE), 413)
        async with request.form(max_files=1) as form:
            if not isinstance(file := form.get("files"), UploadFile):
                return Response(status_code=400)
            path = self.uploads / secrets.token_hex(16)
            await asyncio.to_thread(path.write_bytes, await file.read())
        return JSONResponse([str(path)])


def _script(request: Request) -> Response:
    """Checked on every visit, so that no browser mixes the scripts of two releases."""
    path = SCRIPTS.get(request.path_params["name"])
    headers = {"Cache-Control": "no-cache"}
    return FileResponse(path, media_type="text/javascript", headers=headers) if path else Response(status_code=404)


def _is_too_large(request: Request) -> bool:
    """Or of unstated length, which neither a browser nor Gradio's client sends."""
    length = request.headers.get("content-length", "")
    return not length.isdecimal() or int(length) > MAX_UPLOAD_BYTES + FORM_BYTES
