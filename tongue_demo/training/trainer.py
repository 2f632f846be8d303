"""`tongue-demo train`: from a data set and starting weights to a new weights folder."""

import logging
import os
import shutil
import sys
from functools import cached_property
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import torch

from tongue_demo.data.dataset import Dataset
from tongue_demo.errors import DataError
from tongue_demo.networks.architectures import SEGMENTERS
from tongue_demo.networks.marker import MarkerUNet
from tongue_demo.networks.parts import MaskNetwork
from tongue_demo.networks.systems import CLASSIFIER_SYSTEMS, MARKER, SEGMENTER_SYSTEMS
from tongue_demo.networks.torch_runtime import choose_device
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline import marks
from tongue_demo.pipeline.networks import Networks, open_networks
from tongue_demo.pipeline.outline import Upright
from tongue_demo.training import segmenter
from tongue_demo.training.classifier_stage import ClassifierStage
from tongue_demo.training.crops import Crop, make_crops
from tongue_demo.training.fit import Run
from tongue_demo.training.marks.examples import make_examples
from tongue_demo.training.marks.marker import train_marker
from tongue_demo.training.outlined_photos import load_outlined_photo
from tongue_demo.training.plan import WORK, Plan, claim_folder
from tongue_demo.weights.loading import Weights
from tongue_demo.weights.saving import carry_over, save_manifest, save_network, stamp
from tongue_demo.weights.torch_networks import load_network

log = logging.getLogger(__name__)
SEGMENTER_SIZE = 256


class Trainer:
    """Each system learns from what the starting weights see, so their order does not matter."""

    def __init__(self, plan: Plan, data: Dataset, start: Weights, out: Path, device: str | None = None) -> None:
        self.plan, self.data, self.start, self.out = plan, data, start, out
        self.device = choose_device(device)
        can_feed = self.device.type != "cpu" and sys.platform == "linux"  # workers share the photos by forking
        self.workers = min(14, max(0, (os.cpu_count() or 1) - 2)) if can_feed else 0
        self.manifest = start.manifest.model_copy(deep=True)

    def train(self) -> Weights:
        """Train the plan's systems; every other part is carried over from the starting weights."""
        new_segmenter, new_classifier = self.plan.one_of(SEGMENTER_SYSTEMS), self.plan.one_of(CLASSIFIER_SYSTEMS)
        if not (self.data.split("train") and self.data.split("val")):
            raise DataError("Training needs photos in both the train and the val split.")
        claim_folder(self.out, self.plan, self.data, self.start)
        self.manifest.data[self.data.name] = self.data.description
        self.manifest.evaluation = None
        for info in self.start.networks:
            carry_over(self.start, info, self.out)
        if new_classifier:
            stage = ClassifierStage(self.plan, self.data, self.start, Weights(self.out, self.manifest), self._run)
            stage.train(new_classifier, *self._crops, self._start_networks.classifiers)
        if MARKER in self.plan.systems:
            self._train_marker()
        if new_segmenter:
            self._train_segmenter(new_segmenter)
        weights = Weights(self.out, self.manifest)
        for unused in {info.file for info in self.start.networks} - {info.file for info in weights.networks}:
            (self.out / unused).unlink()
        stamp(self.manifest)
        save_manifest(self.manifest, self.out)
        shutil.rmtree(self.out / WORK)
        return weights

    def _run(self, name: str, steps: int, batch: int) -> Run:
        """Also seeds the starting weights of the network that is made next."""
        torch.manual_seed(self.plan.seed)
        return Run(self.out / WORK / f"{name}.pt", steps, batch, self.plan.seed, self.device, self.workers)

    @cached_property
    def _start_networks(self) -> Networks:
        return open_networks(self.start, str(self.device), threads=1)

    @cached_property
    def _crops(self) -> tuple[list[Crop], list[Crop]]:
        """Of train and of val: the tongues, and whatever else the segmenter outlines."""
        wanted = [each for each in self.data.samples if each.split != "test"]
        if not any(each.labels for each in wanted):
            raise DataError("No train or val photo has a label.")
        crops = make_crops(wanted, self._start_networks.segmenter, self.out / WORK / "outlines.npz")
        if missed := sum(bool(each.labels) for each in wanted) - sum(bool(crop.sample.labels) for crop in crops):
            log.warning("No tongue was found in %d labelled photos; they are left out.", missed)
        return [crop for crop in crops if crop.sample.split == "train"], [
            crop for crop in crops if crop.sample.split == "val"
        ]

    def _train_segmenter(self, name: str) -> None:
        splits = [
            [each for each in self.data.split(split) if each.view in ("top", "none")] for split in ("train", "val")
        ]
        if not all(any(each.mask_file for each in split) for split in splits):
            raise DataError(f"Training {name} needs masks in both the train and the val split.")
        train, val = (
            list(each_in_order(lambda each: (each.source, load_outlined_photo(each)), split, "loading"))
            for split in splits
        )
        run, recipe, before = (
            self._run(name, *self.plan.budget("segmenter", len(train))),
            segmenter.RECIPES[name],
            self.manifest.segmenter,
        )
        if recipe.adapts:
            network, name = cast(MaskNetwork, load_network(self.start.folder, before)), before.architecture
        else:
            network = SEGMENTERS[name]()
            network.load_pretrained()
        size = self.plan.size or (before.size if recipe.adapts else SEGMENTER_SIZE)
        segmenter.train_segmenter(network, recipe, train, val, size, run)
        self.manifest.segmenter = save_network(network, self.out / before.file, name, size)
        for info in self.manifest.features.values():
            info.test_score = None  # measured through the old segmenter

    def _train_marker(self) -> None:
        def evidence_of(picture: np.ndarray, mask: np.ndarray) -> np.ndarray:
            def upright(size: int) -> Upright:
                parts = (
                    cv2.resize(each, (size, size), interpolation=cv2.INTER_AREA)
                    for each in (picture, mask.view(np.uint8))
                )
                return Upright(next(parts), next(parts).view(bool), np.eye(3))

            return marks.guiding_cells(self._start_networks.classify(upright))

        train, val = (
            make_examples([c for c in crops if c.sample.labels], evidence_of, self.plan.seed) for crops in self._crops
        )
        run, network = self._run(MARKER, *self.plan.budget(MARKER, len(train))), MarkerUNet()
        train_marker(network, train, val, run)
        self.manifest.marker = save_network(network, self.out / "marker.safetensors", MARKER, marks.SIZE)
