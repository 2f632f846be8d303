"""Where hand-made filters see each sign. They are told how much to find, which the marker must learn by itself."""

import cv2
import numpy as np
from scipy import ndimage, signal

from tongue_demo.photo.effects import blurred, shaken
from tongue_demo.photo.geometry import depth

RIM_POINTS = 240


class Surface:
    """An upright tongue at 256 px."""

    def __init__(self, picture: np.ndarray, mask: np.ndarray) -> None:
        self.mask, self.area, self.depth = mask, int(mask.sum()), depth(mask)
        # Glare would make everything beside it look like a crack or a dot.
        calm = np.minimum(picture, cv2.add(cv2.medianBlur(picture, 9), (6,) * 4))
        lab = cv2.cvtColor(calm.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        self.darkness = -np.log(calm[..., 1].astype(np.float32) + 15)
        self.lightness, self.redness = lab[..., 0], lab[..., 1] / (lab[..., 0] + 16)
        self.yellowness = lab[..., 2] / (lab[..., 0] + 16)
        grey = np.log(cv2.cvtColor(calm, cv2.COLOR_RGB2GRAY).astype(np.float32) + 15)
        self.glare = cv2.dilate(
            (picture.min(2) > cv2.medianBlur(picture, 31).min(2) + 22.0).view(np.uint8), np.ones((5, 5))
        )
        self.grain = np.abs(blurred(grey, 0.6) - blurred(grey, 1.6))

    def smooth(self, values: np.ndarray, sigma: float) -> np.ndarray:
        """Without letting lips, teeth and glare bleed in."""
        inner = (self.depth > 0.03) * (1 - 0.98 * self.glare)
        return blurred(values * inner, sigma) / (blurred(inner, sigma) + 1e-4)

    def strongest(self, response: np.ndarray, share: float, least_area: int) -> np.ndarray:
        return _without_specks(self.mask & (response > np.quantile(response[self.mask], 1 - share)), least_area)


def fissures(surface: Surface, evidence: np.ndarray, share: float) -> np.ndarray:
    """Dark lines: darker than both of their sides, for some length."""
    ridges = []
    for angle in np.linspace(0, np.pi, 10, endpoint=False):
        along = blurred(shaken(surface.darkness, 9, angle), 0.7)
        for reach in (2.5, 4):
            x, y = -reach * np.sin(angle), reach * np.cos(angle)
            sides = (_shifted(along, sign * x, sign * y) for sign in (1, -1))
            ridges.append(along - np.maximum(*sides))
    response = np.max(ridges, 0) * _gate(evidence) * (surface.depth * 8 - 0.6).clip(0, 1)
    return surface.strongest(response, share, least_area=22)


def spots(surface: Surface, evidence: np.ndarray) -> np.ndarray:
    """Small and redder than all around."""
    red = blurred(surface.redness + 0.6 * surface.darkness, 0.9)
    ring = np.array([_shifted(red, 4 * np.cos(a), 4 * np.sin(a)) for a in np.arange(8) * np.pi / 4])
    response = (red - np.sort(ring, 0)[-2]) * _gate(evidence) * (surface.depth > 0.05)
    peaks = (response == cv2.dilate(response, np.ones((5, 5)))) & (response > 0.36 * np.quantile(response, 0.9998))
    return cv2.dilate(peaks.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))).view(bool)


def tooth_marks(surface: Surface, evidence: np.ndarray, count: int, share: float) -> np.ndarray:
    """The places along the sides where the outline dips, and the rim is darker than to either side."""
    contours, _ = cv2.findContours(surface.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    rim = max(contours, key=len)[:, 0].astype(float)
    rim = rim[np.linspace(0, len(rim), RIM_POINTS, endpoint=False).astype(int)]

    def along(values: np.ndarray, sigma: float) -> np.ndarray:
        return ndimage.gaussian_filter1d(values, sigma, axis=0, mode="wrap")

    even = along(rim, 5)
    inwards = (np.roll(even, -1, 0) - np.roll(even, 1, 0))[:, ::-1] * (1, -1)
    inwards /= np.linalg.norm(inwards, axis=1, keepdims=True) + 1e-6

    def beneath(values: np.ndarray, *depths: float) -> np.ndarray:
        return np.mean(
            [ndimage.map_coordinates(values, (even + each * inwards).T[::-1], order=1) for each in depths], 0
        )

    dips = ((rim - even) * inwards).sum(1) + 14 * beneath(surface.darkness, 2, 4, 6, 9, 12, 15)
    dips = (along(dips, 1.8) - along(dips, 5)) * _gate(beneath(evidence, 10))
    below_root = (rim[:, 1] - rim[:, 1].min()) / np.ptp(rim[:, 1]) > 0.25
    peaks = signal.find_peaks(dips * below_root, height=0.02, distance=8)[0]
    radius = np.sqrt(share * surface.area / count / np.pi / 0.75).clip(6, 15)
    marks = np.zeros(surface.mask.shape, np.uint8)
    for peak in peaks[np.argsort(-dips[peaks])][:count]:
        centre, angle = rim[peak] + 0.45 * radius * inwards[peak], np.degrees(np.arctan2(*inwards[peak, ::-1]))
        cv2.ellipse(marks, (centre.tolist(), (2.2 * radius, 1.8 * radius), angle), (1,), -1)
    return marks.view(bool) & surface.mask


def peeling(surface: Surface, evidence: np.ndarray) -> np.ndarray:
    """Redder and smoother than the coating, where the classifier sees peeling."""
    inner = surface.depth > 0.15
    red, grain = surface.smooth(surface.redness, 2), np.log(surface.smooth(surface.grain, 3) + 1e-3)
    bare = (red - np.median(red[inner])) / (red[inner].std() + 1e-4) - 0.4 * (grain - grain[inner].mean()) / (
        grain[inner].std() + 1e-4
    )
    warm = evidence > 0.35 * evidence[surface.mask].max()
    if not (warm & inner).any():
        return warm & inner
    low, high = np.percentile(bare[warm & inner], (15, 85))
    return _without_specks(inner & (bare - 3 * (1 - _gate(evidence)).clip(0.45) + 1.35 > 0.35 * low + 0.65 * high), 120)


def coating(surface: Surface) -> np.ndarray:
    """Whiter or yellower than the body, which shows at the tip and the sides."""
    red = surface.smooth(surface.redness - 0.3 * surface.yellowness, 4.5) + 0.5 * (0.15 - surface.depth).clip(0)
    return _without_specks(surface.mask & (red < 0.76 * np.percentile(red[surface.depth > 0.1], 90)), 150)


def _gate(evidence: np.ndarray) -> np.ndarray:
    return (evidence / max(float(evidence.max()), 1e-3) * 1.3 + 0.25).clip(0.1, 1)


def _shifted(values: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(values, np.array([[1, 0, x], [0, 1, y]]), values.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _without_specks(mask: np.ndarray, least_area: int) -> np.ndarray:
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return mask & (sizes[:, cv2.CC_STAT_AREA] >= least_area)[np.asarray(parts, np.int32)]
