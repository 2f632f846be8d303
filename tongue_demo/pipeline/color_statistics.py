"""Plain colours of the tongue and its surroundings. A trunk that is taught to bear any light blurs just these."""

import cv2
import numpy as np

from tongue_demo.photo.geometry import depth

SIZE = 56
QUANTILES = np.array([0.15, 0.5, 0.85])
ZONES = ("sides", "tip", "centre", "around")
CHANNELS = ("brightness", "red over green", "blue over green", "chroma")
COUNT = len(ZONES) * len(QUANTILES) * len(CHANNELS)
AROUND = slice(COUNT - COUNT // len(ZONES), COUNT)


def color_statistics(picture: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """COUNT logarithms, of an upright tongue. They are NaN for a zone that it lacks, as a cut-out does surroundings."""
    small = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    inwards = depth(cv2.resize(mask.astype(np.float32), (SIZE, SIZE), interpolation=cv2.INTER_AREA) > 0.5)
    red, green, blue = np.log(small.astype(np.float32) + 4).transpose(2, 0, 1)
    chroma = np.log(np.hypot(red - green, blue - green) + 0.03)
    channels = np.dstack([(red + green + blue) / 3, red - green, blue - green, chroma])
    rows, inner = np.arange(SIZE)[:, None] / SIZE, inwards > 0.08
    is_flat = cv2.morphologyEx(small[..., 1], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) == 0  # a painted ground
    around = (inwards < -0.08) & (small[..., 1] > 25) & (small[..., 1] < 245) & ~is_flat
    zones = [inner & (inwards < 0.35) & (rows > 0.4), inner & (rows > 0.75), inwards >= 0.35, around]
    statistics = np.full((len(ZONES), len(QUANTILES), len(CHANNELS)), np.nan, np.float32)
    for row, zone in zip(statistics, zones, strict=True):
        if len(values := channels[zone]) >= (100 if zone is around else 20):
            row[:] = np.sort(values, 0)[(QUANTILES * len(values)).astype(int)]
    return statistics.ravel()
