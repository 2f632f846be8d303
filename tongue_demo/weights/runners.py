"""A weights folder's networks, ready to run. For a CPU they are exported once, into the user's cache."""

import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from tongue_demo.errors import WeightsError
from tongue_demo.networks.runtime import Runner, onnx_runner, runs_on_cpu
from tongue_demo.weights.manifest import NetworkInfo

log = logging.getLogger(__name__)
EXPORT_VERSION = 1  # raise it whenever the same weights would export differently

# It takes this process's import path, and so this very package, wherever it was started from.
_PROGRAM = """
import json, sys
sys.path[:], jobs = json.load(sys.stdin)
from tongue_demo.weights.torch_networks import export_all
export_all(jobs)
"""

Stored = tuple[Path, NetworkInfo]  # a network, and its folder


def open_runners(networks: Sequence[Stored], device: str | None, threads: int) -> list[Runner]:
    if not runs_on_cpu(device):
        from tongue_demo.networks.torch_runtime import choose_device, torch_runner
        from tongue_demo.weights.torch_networks import load_network

        return [torch_runner(load_network(*each), choose_device(device)) for each in networks]
    cache = Path(os.environ.get("TONGUE_DEMO_CACHE") or platformdirs.user_cache_dir("tongue-demo", appauthor=False))
    names = [_export_name(info) for _, info in networks]
    runners = {}
    for name in names:
        with suppress(Exception):  # missing or damaged; ONNX Runtime's errors have no base class of their own
            runners[name] = onnx_runner(cache / name, threads)
    if missing := {name: each for name, each in zip(names, networks, strict=True) if name not in runners}:
        with _scratch_folder(cache) as scratch:
            _export(missing, Path(scratch))
            for name in missing:
                runners[name] = onnx_runner(Path(scratch, name), threads)
                with suppress(OSError):  # a rename is whole or not at all, so racing processes do no harm
                    Path(scratch, name).replace(cache / name)
    return [runners[name] for name in names]


def _export_name(info: NetworkInfo) -> str:
    key = f"{EXPORT_VERSION} {info.model_dump_json(include={'architecture', 'size', 'sha256', 'int8_ranges'})}"
    return f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.onnx"


def _scratch_folder(cache: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        cache.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=cache)
    except OSError:
        log.warning("Preparing the networks. To do so only once, set TONGUE_DEMO_CACHE: %s cannot be written.", cache)
        return tempfile.TemporaryDirectory()
    log.warning("Preparing the networks for this processor. It takes a few seconds, once; they are kept in %s.", cache)
    return scratch


def _export(networks: dict[str, Stored], into: Path) -> None:
    """In another process, so that this one never holds torch in its memory."""
    jobs = [(str(folder), info.model_dump(), str(into / name)) for name, (folder, info) in networks.items()]
    run = subprocess.run(
        [sys.executable, "-I", "-X", "utf8", "-c", _PROGRAM],
        input=json.dumps([list(map(str, sys.path)), jobs]),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2] or "the process was killed, perhaps for lack of memory"
        raise WeightsError(f"The networks could not be prepared: {cause}")
