"""The networks, by the name that a weights folder gives them."""

from collections.abc import Callable

from tongue_demo.networks.light_unet import LightUNet
from tongue_demo.networks.papers.double_unet import DoubleUNet
from tongue_demo.networks.papers.res_unet import ResUNet
from tongue_demo.networks.papers.unet import UNet
from tongue_demo.networks.papers.vgg16_unet import Vgg16UNet
from tongue_demo.networks.parts import MaskNetwork

SEGMENTERS: dict[str, Callable[[], MaskNetwork]] = {
    "light-unet": LightUNet,
    "vgg16-unet": Vgg16UNet,
    "unet": UNet,
    "resunet": ResUNet,
    "double-unet": DoubleUNet,
}
