"""Changes to a picture that training and evaluation both make."""

import cv2
import numpy as np


def as_jpeg(picture: np.ndarray, quality: int) -> np.ndarray:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, quality))
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))


def tinted(picture: np.ndarray, gains: np.ndarray) -> np.ndarray:
    return cv2.transform(picture, np.diag(gains))
