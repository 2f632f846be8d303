"""Writing a weights folder."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file, save

from tongue_demo.weights.card import CARD, render_card
from tongue_demo.weights.loading import MANIFEST, Weights, digest
from tongue_demo.weights.manifest import FORMAT_VERSION, ClassifierInfo, Manifest, NetworkInfo

if TYPE_CHECKING:
    from torch import nn


def save_network(network: "nn.Module", path: Path, architecture: str, size: int) -> NetworkInfo:
    """Kernels go in half precision; vectors, among them tiny variances, stay whole."""
    state = {
        name: value.half() if value.ndim > 1 and name.endswith("weight") else value
        for name, value in network.state_dict().items()
    }
    checksum = _write({name: value.cpu().numpy() for name, value in state.items()}, path)
    return NetworkInfo(architecture=architecture, size=size, file=path.name, sha256=checksum)


def rewrite_heads(folder: Path, info: ClassifierInfo, heads: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Replace or add these heads' weights and biases, in the classifier's file and in `info`."""
    state = load_file(folder / info.file)
    for name, (weight, bias) in heads.items():
        state |= {f"heads.{name}.weight": weight.astype(np.float16), f"heads.{name}.bias": bias.astype(np.float32)}
    info.sha256 = _write(state, folder / info.file)
    info.extra_heads = [*info.extra_heads, *(name for name in heads if name not in info.heads)]


def _write(state: dict[str, np.ndarray], path: Path) -> str:
    path.write_bytes(save({name: np.array(value, order="C") for name, value in state.items()}))
    return digest(path)


def carry_over(start: Weights, info: NetworkInfo, folder: Path) -> None:
    shutil.copyfile(start.folder / info.file, folder / info.file)


def stamp(manifest: Manifest) -> None:
    """Give new weights their version: a digest of all that decides a result."""
    decisive = manifest.model_dump_json(
        include={
            "segmenter": True,
            "classifiers": True,
            "marker": True,
            "features": {"__all__": {"temperature", "offsets", "uncertain_below"}},
        }
    )
    manifest.version = hashlib.sha256(decisive.encode()).hexdigest()[:12]
    manifest.format_version = FORMAT_VERSION


def save_manifest(manifest: Manifest, folder: Path) -> None:
    """Write `weights.json`, and the card that follows from it."""
    (folder / CARD).write_text(render_card(manifest), "utf-8")
    unfinished = folder / f"{MANIFEST}.part"
    unfinished.write_text(manifest.model_dump_json(indent=1) + "\n", "utf-8")
    unfinished.replace(folder / MANIFEST)
