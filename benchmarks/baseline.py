"""The first paper's pipeline taken literally. Its weights are untrained, which does not change its time."""

import time
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image, ImageOps
from pytorch_grad_cam import GradCAM
from torchvision.models import resnet34

from tongue_demo.features import FEATURES
from tongue_demo.networks.papers.vgg16_unet import Vgg16UNet
from tongue_demo.photo.geometry import bounds
from tongue_demo.pipeline.faces import find_faces, landmark_file


def as_input(picture: np.ndarray, size: int) -> torch.Tensor:
    return torch.from_numpy(cv2.resize(picture, (size, size))).permute(2, 0, 1)[None].contiguous() / 255


class PaperPipeline:
    def __init__(self) -> None:
        self.segmenter = Vgg16UNet().eval()
        self.classifiers = [resnet34(num_classes=len(classes)).eval() for classes in FEATURES.values()]

    def time(self, path: Path) -> dict[str, float]:
        """Milliseconds per step."""
        marks = [time.perf_counter()]
        picture = np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))
        marks.append(time.perf_counter())
        for face in find_faces(picture, landmark_file())[:1]:  # without a face it goes on with the whole photo
            left, top, right, bottom = bounds(
                np.reshape(face.paper_box(), (2, 2)), (picture.shape[1], picture.shape[0])
            )
            picture = picture[top:bottom, left:right]
        marks.append(time.perf_counter())
        with torch.no_grad():
            mask = self.segmenter(as_input(picture, 512)).logits[0, 0].numpy() > 0
        tongue = as_input(cv2.resize(picture, (512, 512)) * mask[..., None], 224)
        marks.append(time.perf_counter())
        for classifier in self.classifiers:
            with GradCAM(classifier, [classifier.layer4[-1]]) as cam:
                cam(tongue, None)
        marks.append(time.perf_counter())
        return dict(zip(("decode", "dlib", "mask", "labels and heatmaps"), 1000 * np.diff(marks), strict=True))
