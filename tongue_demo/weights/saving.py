"""Writing a weights folder."""

import hashlib
import shutil
from pathlib import Path

from safetensors.torch import save_file
from torch import nn

from tongue_demo.weights.card import CARD, render_card
from tongue_demo.weights.loading import MANIFEST, Weights, digest
from tongue_demo.weights.manifest import Manifest, NetworkInfo


def save_network(network: nn.Module, path: Path, architecture: str, size: int) -> NetworkInfo:
    """Kernels go in half precision; vectors, among them tiny variances, stay whole."""
    state = {
        name: value.half() if value.ndim > 1 and name.endswith("weight") else value
        for name, value in network.state_dict().items()
    }
    save_file({name: value.contiguous().cpu() for name, value in state.items()}, path)
    path.chmod(0o644)
    return NetworkInfo(architecture=architecture, size=size, file=path.name, sha256=digest(path))


def carry_over(start: Weights, info: NetworkInfo, folder: Path) -> None:
    shutil.copyfile(start.folder / info.file, folder / info.file)


def save_manifest(manifest: Manifest, folder: Path) -> None:
    """Write `weights.json`, stamped with its version, and the card that follows from it."""
    decisive = manifest.model_dump_json(
        include={
            "segmenter": True,
            "classifiers": True,
            "features": {"__all__": {"temperature", "offsets", "uncertain_below"}},
        }
    )
    manifest.version = hashlib.sha256(decisive.encode()).hexdigest()[:12]
    (folder / CARD).write_text(render_card(manifest), "utf-8")
    unfinished = folder / f"{MANIFEST}.part"
    unfinished.write_text(manifest.model_dump_json(indent=1) + "\n", "utf-8")
    unfinished.replace(folder / MANIFEST)
