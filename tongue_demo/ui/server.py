"""Serving the page, privately by default."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from tongue_demo.data.examples import PACKAGE, own_examples, synthetic_examples
from tongue_demo.photo.limits import MAX_UPLOAD_BYTES
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.ui import zero_gpu
from tongue_demo.ui.answers import Question, Reader
from tongue_demo.ui.uploads import delete_old, upload_folder

SWEEP_SECONDS = 5
UNCLAIMED_SECONDS = 600  # an upload for which `/analyze` is never called


def serve(
    analyzer: Analyzer,
    examples: Path | None = None,
    own_terms: Mapping[str, str] | None = None,
    host: str | None = None,
    port: int | None = None,
) -> None:
    """Serve until interrupted. `host` and `port` default to Gradio's variables, and then to 127.0.0.1:7860."""
    synthetic, guide = synthetic_examples(), synthetic_examples("guide")
    shown = own_examples(examples, own_terms) if examples else synthetic
    practice = [each for each in shown if each.labels and not each.is_synthetic] or synthetic_examples("practice")
    reader = Reader(analyzer, {each.id: each for each in (*synthetic, *guide, *practice, *shown)})
    reader.answer(Question(example=synthetic[0].id), [])  # so that the first visitor is not the slowest
    _set_up_process()
    with upload_folder() as uploads:
        import gradio as gr  # only now, since it reads the environment as it loads

        from tongue_demo.ui.endpoint import add_endpoint
        from tongue_demo.ui.page import build_page
        from tongue_demo.ui.routes import MOST_WAITING, Routes

        if zero_gpu.is_zero_gpu():
            zero_gpu.register()
        with build_page(analyzer.weights.manifest, shown, practice, guide) as page:
            add_endpoint(analyzer, uploads)

        async def sweep_for_ever() -> None:
            while True:
                await asyncio.sleep(SWEEP_SECONDS)
                page.state_holder.session_data.clear()  # Gradio's copies of answers, which no public call clears
                delete_old(uploads, UNCLAIMED_SECONDS)

        @asynccontextmanager
        async def lifespan(_app: Any) -> AsyncIterator[None]:
            sweeper = asyncio.create_task(sweep_for_ever())
            yield
            sweeper.cancel()

        system_fonts: Any = ["system-ui", "sans-serif"]  # the themes' own may come from another host
        page.queue(max_size=MOST_WAITING, api_open=False).launch(
            server_name=host,
            server_port=port,
            theme=gr.themes.Base(primary_hue="teal", neutral_hue="slate", font=system_fonts, font_mono=["monospace"]),
            css_paths=[PACKAGE / "render/templates/style.css", PACKAGE / "ui/static/page.css"],
            max_file_size=MAX_UPLOAD_BYTES,
            share=False,
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            app_kwargs={"lifespan": lifespan, "routes": Routes(reader, uploads).all()},
            prevent_thread_lock=True,
            quiet=True,
        )
        print(f"Serving on {page.local_url} (Ctrl-C stops it)", flush=True)
        page.block_thread()


def _set_up_process() -> None:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    # The weights are here by now, and all that is left to call is the server itself, which no proxy can reach.
    for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
        del os.environ[name]
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "*"  # also overrides the system's settings
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())  # so that uploads are deleted
