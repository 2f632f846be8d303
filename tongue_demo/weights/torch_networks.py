"""A weights folder's networks in PyTorch."""

import sys
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from tongue_demo.errors import WeightsError
from tongue_demo.features import MARKS
from tongue_demo.networks.architectures import SEGMENTERS
from tongue_demo.networks.export import export, quantize
from tongue_demo.networks.marker import MarkerUNet
from tongue_demo.networks.parts import Network
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.networks.systems import MARKER
from tongue_demo.weights.manifest import ClassifierInfo, NetworkInfo


@torch.inference_mode(False)  # a caller's mode would make parameters that LayerCAM cannot use
def load_network(folder: Path, info: NetworkInfo) -> Network:
    network: Network
    if isinstance(info, ClassifierInfo):
        network = FeatureResNet(info.heads)
    else:
        network = MarkerUNet() if info.architecture == MARKER else SEGMENTERS[info.architecture]()
    try:
        state = load_file(folder / info.file)  # which may also hold heads that did not gain from fine-tuning
        network.load_state_dict({name: state[name] for name in network.state_dict()})
    except (SafetensorError, RuntimeError, KeyError) as error:
        raise WeightsError(f"{folder / info.file} does not hold a {info.architecture}.") from error
    return network.eval()


def export_network(folder: Path, info: NetworkInfo, path: Path) -> None:
    shape = (info.size, info.size, 4 + len(MARKS) if info.architecture == MARKER else 3)
    export(load_network(folder, info), shape, path, any_size=info.architecture in SEGMENTERS)
    if isinstance(info, ClassifierInfo) and info.int8_ranges:
        quantize(path, shape, info.int8_ranges)


def export_all(jobs: list[tuple[str, dict[str, Any], str]]) -> None:
    """The work of the process that `runners` starts."""
    try:
        for folder, fields, path in jobs:
            kind = ClassifierInfo if "features" in fields else NetworkInfo
            export_network(Path(folder), kind(**fields), Path(path))
    except WeightsError as error:
        sys.exit(str(error))
