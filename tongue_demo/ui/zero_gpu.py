"""Running on ZeroGPU, the only hardware that a free Space gets."""

import os


def is_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


def register() -> None:
    """It stops an app that declares no GPU function before the launch. This one is never called."""
    import spaces  # every Space has it

    @spaces.GPU
    def unused() -> None:
        """The networks are quicker on the CPU than a GPU is to borrow."""
