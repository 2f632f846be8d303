"""From the PyTorch definition to an ONNX file, in float32 or int8."""

import logging
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime import quantization

from tongue_demo.networks.parts import Network
from tongue_demo.networks.torch_runtime import OnePicture, prepare_for_inference

Range = tuple[float, float]
QUANTIZED = ["Conv", "Add", "Relu", "MaxPool"]
EARLY = 24  # tensors, whose extremes are glare and may be clipped. Later ones' extremes are the signs themselves


def export(network: Network, shape: tuple[int, int, int], path: Path, any_size: bool) -> None:
    """Takes `network` over."""
    prepare_for_inference(network, torch.device("cpu"))
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but takes one second where its successor takes ten.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            OnePicture(network).eval(),
            (torch.zeros(shape, dtype=torch.uint8),),
            path,
            input_names=["picture"],
            dynamic_axes={"picture": {0: "height", 1: "width"}} if any_size else None,
            opset_version=17,
            dynamo=False,
        )


def activation_ranges(path: Path, pictures: Iterable[np.ndarray]) -> list[Range]:
    """Of a float32 export on real photos. Synthetic ones reach too narrow a range, so these travel with the weights."""
    model = onnx.load(path)
    names = _quantized_tensors(model)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    extremes = np.array(
        [[(each.min(), each.max()) for each in session.run(names, {"picture": picture})] for picture in pictures]
    )
    # One odd picture would coarsen the steps for all the others.
    ranges = np.stack([np.quantile(extremes[..., 0], 0.1, 0), np.quantile(extremes[..., 1], 0.9, 0)], 1)
    ranges[1:EARLY] = np.median(extremes[:, 1:EARLY], 0)  # the first is the picture
    return [(round(low, 3), round(high, 3)) for low, high in ranges.tolist()]


def quantize(path: Path, shape: tuple[int, int, int], ranges: Sequence[Range]) -> None:
    """In place."""
    model = onnx.load(path)
    limits = dict(zip(_quantized_tensors(model), ranges, strict=True))
    for node in reversed(model.graph.node):  # a ReLU is merged into the step before it, and pooling keeps its scale
        if node.op_type in ("Relu", "MaxPool"):
            limits[node.input[0]] = limits[node.output[0]]
    overrides = {name: [{"rmin": np.float32(low), "rmax": np.float32(high)}] for name, (low, high) in limits.items()}
    logging.disable(logging.WARNING)  # its advice on preparing the graph is for others
    try:
        quantization.quantize_static(
            path,
            path,
            _OneBlank(shape),
            op_types_to_quantize=QUANTIZED,
            per_channel=True,
            reduce_range=True,  # processors without VNNI would overflow on full bytes
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"TensorQuantOverrides": overrides},
        )
    finally:
        logging.disable(logging.NOTSET)


class _OneBlank(quantization.CalibrationDataReader):
    """The quantizer insists on a picture, though every range is given."""

    def __init__(self, shape: tuple[int, int, int]) -> None:
        self.inputs = iter([{"picture": np.zeros(shape, np.uint8)}])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.inputs, None)


def _quantized_tensors(model: onnx.ModelProto) -> list[str]:
    """In the graph's order, which the architecture fixes, whereas names are the exporter's own."""
    nodes = [node for node in model.graph.node if node.op_type in QUANTIZED]
    return [nodes[0].input[0], *(node.output[0] for node in nodes)]
