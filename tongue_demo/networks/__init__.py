"""One file per architecture. Every network takes RGB in 0..1, shaped (batch, 3, height, width)."""

from collections.abc import Callable

from tongue_demo.networks.double_unet import DoubleUNet
from tongue_demo.networks.light_unet import LightUNet
from tongue_demo.networks.parts import MaskNetwork
from tongue_demo.networks.res_unet import ResUNet
from tongue_demo.networks.unet import UNet
from tongue_demo.networks.vgg16_unet import Vgg16UNet

SEGMENTERS: dict[str, Callable[[], MaskNetwork]] = {
    "light-unet": LightUNet,
    "vgg16-unet": Vgg16UNet,
    "unet": UNet,
    "resunet": ResUNet,
    "double-unet": DoubleUNet,
}
