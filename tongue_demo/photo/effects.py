"""Changes to a picture that training and evaluation both make."""

import cv2
import numpy as np


def as_jpeg(picture: np.ndarray, quality: int) -> np.ndarray:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, quality))
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))


def tinted(picture: np.ndarray, gains: np.ndarray) -> np.ndarray:
    return cv2.transform(picture, np.diag(gains))


def saturated(picture: np.ndarray, factor: float) -> np.ndarray:
    return cv2.transform(picture, factor * np.eye(3) + (1 - factor) * np.array([0.299, 0.587, 0.114]))


def blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def shaken(picture: np.ndarray, length: float, angle: float) -> np.ndarray:
    """Smeared over `length` pixels along one direction."""
    reach = int(length / 2) + 1
    x, y = np.meshgrid(*[np.arange(-reach, reach + 1)] * 2)
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    kernel = (length / 2 + 0.5 - np.abs(along)).clip(0, 1) * (1 - np.abs(across)).clip(0)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def blend(under: np.ndarray, over: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    alpha = alpha.astype(np.float32).clip(0, 1)
    return cv2.blendLinear(over, under, alpha, 1 - alpha)
