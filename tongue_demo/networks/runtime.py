"""Running a network's export through ONNX Runtime, which is twice as fast on a CPU and spares importing torch."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime

Runner = Callable[[np.ndarray], list[np.ndarray]]  # from one picture's bytes (height, width, channels) to the outputs


def runs_on_cpu(device: str | None) -> bool:
    """Without a driver there is no need to ask torch, which takes seconds to import."""
    if device == "cpu" or not (device or shutil.which("nvidia-smi")):
        return True
    from tongue_demo.networks.torch_runtime import choose_device

    return choose_device(device).type == "cpu"


def onnx_runner(export: Path, threads: int) -> Runner:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads would slow the next step
    session = onnxruntime.InferenceSession(export, options, providers=["CPUExecutionProvider"])
    return lambda picture: session.run(None, {"picture": np.ascontiguousarray(picture)})
