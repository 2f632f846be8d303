"""Serving the page, privately by default."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from tongue_demo.data.examples import PACKAGE
from tongue_demo.photo.limits import MAX_UPLOAD_BYTES
from tongue_demo.pipeline.faces import landmark_file
from tongue_demo.ui.examples import load_examples
from tongue_demo.ui.service import Service
from tongue_demo.ui.uploads import upload_folder
from tongue_demo.weights.loading import WeightsSource, open_weights

MOST_WAITING = 32
SWEEP_SECONDS = 10


def serve(
    weights: WeightsSource = None,
    examples: Path | None = None,
    landmarks: str | None = None,
    host: str | None = None,
    port: int | None = None,
) -> None:
    """Serve until interrupted. `host` and `port` default to Gradio's variables, and then to 127.0.0.1:7860."""
    landmark_file(landmarks)  # a mistake in any setting should stop the start, not the first visitor
    opened, photos = open_weights(weights), load_examples(examples)
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())  # so that uploads are deleted
    with upload_folder() as uploads:
        import gradio as gr  # only now, since it reads the upload folder as it loads

        from tongue_demo.ui.page import build_page

        service = Service(opened, photos, uploads, landmarks)
        page = build_page(service).queue(max_size=MOST_WAITING, api_open=False)

        async def sweep_for_ever() -> None:
            while True:
                await asyncio.sleep(SWEEP_SECONDS)
                # Gradio keeps a copy of all that it has sent to each visitor, pictures included.
                page.state_holder.session_data.clear()
                page.state_holder.time_last_used.clear()
                await asyncio.to_thread(service.sweep)

        @asynccontextmanager
        async def lifespan(_app: Any) -> AsyncIterator[None]:
            sweeper = asyncio.create_task(sweep_for_ever())
            yield
            sweeper.cancel()

        system_fonts: Any = ["system-ui", "sans-serif"]  # the themes' own may come from another host
        page.launch(
            server_name=host,
            server_port=port,
            theme=gr.themes.Base(primary_hue="teal", neutral_hue="slate", font=system_fonts, font_mono=["monospace"]),
            css_paths=[PACKAGE / "render/templates/style.css", PACKAGE / "ui/page.css"],
            max_file_size=MAX_UPLOAD_BYTES,
            share=False,
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            app_kwargs={"lifespan": lifespan},
            prevent_thread_lock=True,
            quiet=True,
        )
        print(f"Serving on {page.local_url} (Ctrl-C stops it)", flush=True)
        service.warm_up()
        page.block_thread()
