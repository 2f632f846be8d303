"""What phones and rooms do to a picture: optics and compression per picture, light per batch."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from tongue_demo.photo.effects import as_jpeg


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def degrade(picture: np.ndarray, random: np.random.Generator, most_blur: float, least_quality: int) -> np.ndarray:
    """Now and then blur or sharpen, and compress."""
    lens = random.random()
    if lens < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), log_uniform(random, 0.35, most_blur))
    elif lens < 0.35:
        amount = random.uniform(0.1, 0.6)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 1.0), -amount, 0)
    return as_jpeg(picture, int(random.integers(least_quality, 96))) if random.random() < 0.25 else picture


def from_afar(picture: np.ndarray, random: np.random.Generator, pixels: int) -> np.ndarray:
    """As if cut from only `pixels` of a noisy, compressed photo, and enlarged."""
    small = cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA)
    small = cv2.blur(small, random.choice([1, 3], 2).tolist()) if random.random() < 0.3 else small
    noisy = (small + random.normal(0, random.uniform(0, 4), small.shape)).clip(0, 255).astype(np.uint8)
    return cv2.resize(as_jpeg(noisy, int(random.integers(40, 96))), picture.shape[1::-1])


@dataclass(frozen=True)
class Light:
    """Standard deviations of the logarithm of each change; for `noise`, of the values themselves."""

    exposure: float
    warmth: float
    tint: float
    gamma: float
    saturation: float
    shading: float
    noise: float

    def __call__(self, images: Tensor) -> Tensor:
        def draw(deviation: float) -> Tensor:
            return torch.randn(len(images), 1, 1, 1, device=images.device).clamp(-2.5, 2.5) * deviation

        warmth = draw(self.warmth)
        gains = torch.cat([warmth, draw(self.tint), -warmth], 1) + draw(self.exposure).clamp(max=0.2)
        ramp = torch.linspace(-1, 1, images.shape[-1], device=images.device)
        shade = (draw(self.shading) * ramp + draw(self.shading) * ramp[:, None]).exp()
        grey = images.mean(1, keepdim=True)
        lit = torch.lerp(grey, images, draw(self.saturation).exp()).clamp(min=0) ** draw(self.gamma).exp()
        grain = torch.randn_like(images) * draw(self.noise).clamp(min=0)
        return (lit * gains.exp() * shade + grain * (grey > 0)).clamp(0, 1)  # padding stays black
