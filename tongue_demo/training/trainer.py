"""`tongue-demo train`: from a data set and starting weights to a new weights folder."""

import hashlib
import json
import logging
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from tongue_demo.data.dataset import Dataset
from tongue_demo.errors import DataError
from tongue_demo.features import FEATURES
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.networks.runtime import choose_device
from tongue_demo.networks.segmenters import SEGMENTERS
from tongue_demo.networks.systems import CLASSIFIER_SYSTEMS, SEGMENTER_SYSTEMS
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.classify import calibrated, load_classifier_network
from tongue_demo.pipeline.segment import Segmenter, load_segmenter_network
from tongue_demo.training import classifier, segmenter
from tongue_demo.training.calibration import calibrate, uncertain_below
from tongue_demo.training.crops import Crop, make_crops
from tongue_demo.training.fit import Run
from tongue_demo.training.outlined_photos import load_outlined_photo
from tongue_demo.training.teacher import Teacher
from tongue_demo.weights.loading import MANIFEST, Weights
from tongue_demo.weights.manifest import ClassifierInfo, FeatureInfo, LabelSource, Manifest
from tongue_demo.weights.saving import carry_over, save_manifest, save_network

log = logging.getLogger(__name__)
WORK = "checkpoints"
SEGMENTER_BUDGET = {"steps": 1500, "batch": 16, "size": 256}
CLASSIFIER_BATCH, EPOCHS, LEAST_STEPS = 32, 8, 60
TEACHER_BATCH, TEACHER_EPOCHS = 64, 14


@dataclass(frozen=True)
class Plan:
    """What to train. A setting of None takes the system's default."""

    systems: Sequence[str]
    features: Sequence[str] | None = None
    teacher: str | None = None
    steps: int | None = None
    batch: int | None = None
    size: int | None = None
    seed: int = 0


class Trainer:
    def __init__(self, plan: Plan, data: Dataset, start: Weights, out: Path, device: str | None = None) -> None:
        self.plan, self.data, self.start, self.out = plan, data, start, out
        self.device = choose_device(device)
        can_feed = self.device.type != "cpu" and sys.platform == "linux"  # workers share the photos by forking
        self.workers = min(14, max(0, (os.cpu_count() or 1) - 2)) if can_feed else 0
        self.manifest: Manifest = start.manifest.model_copy(deep=True)

    def train(self) -> Weights:
        """Train the plan's systems; every other part is carried over from the starting weights."""
        chosen = [
            [name for name in self.plan.systems if name in kind] for kind in (SEGMENTER_SYSTEMS, CLASSIFIER_SYSTEMS)
        ]
        if any(len(names) > 1 for names in chosen):
            raise DataError(
                "A weights folder holds one kind of segmenter and one of classifier: name at most one of each."
            )
        if not (self.data.split("train") and self.data.split("val")):
            raise DataError("Training needs photos in both the train and the val split.")
        self._claim_folder()
        self.manifest.data[self.data.name] = self.data.description
        self.manifest.evaluation = None
        carry_over(self.start, self.manifest.segmenter, self.out)
        for name in chosen[0]:
            self._train_segmenter(name)
        for name in chosen[1]:
            self._train_classifiers(name)
        for info in self.manifest.classifiers:
            if info in self.start.manifest.classifiers:
                carry_over(self.start, info, self.out)
        save_manifest(self.manifest, self.out)
        shutil.rmtree(self.out / WORK)
        return Weights(self.out, self.manifest)

    def _claim_folder(self) -> None:
        """Start in an empty folder, or resume the very same run."""
        photos = repr([(each.id, each.split, each.labels) for each in self.data.samples])
        settings = asdict(self.plan) | {
            "start": self.start.manifest.version,
            "data": hashlib.sha256(photos.encode()).hexdigest(),
        }
        record = self.out / WORK / "settings.json"
        if (self.out / MANIFEST).exists():
            raise DataError(f"{self.out} already holds weights. Choose another --out.")
        if record.exists():
            if record.read_text() != json.dumps(settings):
                raise DataError(
                    f"{self.out} holds an unfinished run with other settings or photos. Choose another --out."
                )
            log.info("Resuming the run in %s.", self.out)
        elif self.out.exists() and any(self.out.iterdir()):
            raise DataError(f"{self.out} is not empty. Choose another --out.")
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(settings))

    def _run(self, name: str, steps: int, batch: int) -> Run:
        """Also seeds the starting weights of the network that is made next."""
        torch.manual_seed(self.plan.seed)
        return Run(self.out / WORK / f"{name}.pt", steps, batch, self.plan.seed, self.device, self.workers)

    def _train_segmenter(self, name: str) -> None:
        steps, batch, size = (getattr(self.plan, key) or default for key, default in SEGMENTER_BUDGET.items())
        splits = [self.data.split("train"), self.data.split("val")]
        if not all(any(each.mask_file for each in split) for split in splits):
            raise DataError(f"Training {name} needs masks in both the train and the val split.")
        train, val = (
            list(each_in_order(lambda each: (each.source, load_outlined_photo(each)), split, "loading"))
            for split in splits
        )
        run = self._run(name, steps, batch)
        network = SEGMENTERS[name]()
        network.load_pretrained()
        segmenter.train_segmenter(network, segmenter.RECIPES[name], train, val, size, run)
        self.manifest.segmenter = save_network(network, self.out / self.manifest.segmenter.file, name, size)
        for info in self.manifest.features.values():
            info.test_score = None  # measured through the old segmenter

    def _train_classifiers(self, system: str) -> None:
        weights = Weights(self.out, self.manifest)
        finder = Segmenter(load_segmenter_network(weights), self.manifest.segmenter.size, self.device)
        # A teacher can label any tongue.
        wanted = [
            each
            for each in self.data.samples
            if each.split != "test" and (each.labels or (self.plan.teacher and each.has_tongue))
        ]
        if not wanted:
            raise DataError("No train or val photo has a label.")
        crops = make_crops(wanted, finder, self.out / WORK / "outlines.npz")
        if len(crops) < len(wanted):
            log.warning(
                "No tongue was found in %d of %d photos; they are left out.", len(wanted) - len(crops), len(wanted)
            )
        train, val = ([crop for crop in crops if crop.sample.split == split] for split in ("train", "val"))
        features = [each for each in FEATURES if each in (self.plan.features or self.data.label_sources)]
        for feature in features:
            if not all(any(feature in crop.sample.labels for crop in split) for split in (train, val)):
                raise DataError(
                    f"{feature} needs labelled tongues in both train and val. Add some, or narrow --features."
                )
        logits: dict[str, np.ndarray] = {}
        for group in [[feature] for feature in features] if system == "separate-resnet34" else [features]:
            logits |= self._train_classifier(system, group, train, val)
        self._calibrate(logits, train, val, fine_tuned=system == "fine-tune")

    def _train_classifier(
        self, system: str, features: list[str], train: list[Crop], val: list[Crop]
    ) -> dict[str, np.ndarray]:
        """Train and store one network, and return its logits on `val`."""
        labelled = [crop for crop in train if any(feature in crop.sample.labels for feature in features)]
        teacher = self._train_teacher(self.plan.teacher, features, train, val) if self.plan.teacher else None
        train = train if teacher or system == "resnet34" else labelled
        batch = self.plan.batch or min(CLASSIFIER_BATCH, max(2, len(train)))
        name = features[0] if len(features) == 1 else "classifier"
        run = self._run(name, self.plan.steps or max(LEAST_STEPS, EPOCHS * len(train) // batch), batch)
        recipe = classifier.RECIPES["distilled" if teacher and system == "resnet34" else system]
        network = FeatureResNet(features)
        if system == "fine-tune":
            inherited = self._inherit(network)
            recipe = replace(recipe, size=inherited.size, masked=inherited.masked)
        else:
            network.load_pretrained()
        recipe = replace(recipe, size=self.plan.size or recipe.size)
        classifier.train_classifier(network, recipe, train, val, run, teacher)

        # The starting classifiers keep reading the other features, which therefore cannot drift.
        kept: list[ClassifierInfo] = []
        for info in reversed(self.manifest.classifiers):
            if set(info.features) - {*features, *(feature for later in kept for feature in later.features)}:
                kept.insert(0, info)
        while any(info.file == f"{name}.safetensors" for info in kept):
            name += "-new"
        saved = save_network(network, self.out / f"{name}.safetensors", "resnet34", recipe.size)
        self.manifest.classifiers = [
            *kept,
            ClassifierInfo(**saved.model_dump(), features=features, masked=recipe.masked),
        ]
        return classifier.predict(network, classifier.plain_views(val, recipe), self.device)

    def _inherit(self, network: FeatureResNet) -> ClassifierInfo:
        """Copy the latest starting classifier that has all of these heads."""
        wanted = set(network.heads)
        for info in reversed(self.start.manifest.classifiers):
            if wanted <= set(info.features):
                network.load_state_dict(load_classifier_network(self.start, info).state_dict(), strict=False)
                return info
        raise DataError("No one classifier of these weights reads all of the features. Narrow them with --features.")

    def _train_teacher(self, name: str, features: list[str], train: list[Crop], val: list[Crop]) -> Teacher:
        run = self._run(f"{name}-{features[0]}", max(1, TEACHER_EPOCHS * len(train) // TEACHER_BATCH), TEACHER_BATCH)
        network = Teacher(name, features)
        classifier.train_classifier(network, classifier.RECIPES[name], train, val, run)
        return network

    def _calibrate(self, logits: dict[str, np.ndarray], train: list[Crop], val: list[Crop], fine_tuned: bool) -> None:
        confidence, right = [], []
        for feature, values in logits.items():
            before, source = self.manifest.features[feature], self.data.label_sources[feature]
            counts = np.bincount(classifier.reference(train, feature)[0], minlength=len(FEATURES[feature]))
            truth, known = classifier.reference(val, feature)
            calibration = calibrate(values[known], truth, counts)
            probabilities = calibrated(values[known], calibration.temperature, calibration.offsets)
            confidence.extend(probabilities.max(1))
            right.extend(probabilities.argmax(1) == truth)
            self.manifest.features[feature] = FeatureInfo(
                classes=before.classes,
                **asdict(calibration),
                uncertain_below=1,
                label_source=_both(before.label_source, source) if fine_tuned else source,
                training_photos=(counts + fine_tuned * np.array(before.training_photos)).tolist(),
            )
        threshold = uncertain_below(np.array(confidence), np.array(right))
        for feature in logits:
            self.manifest.features[feature].uncertain_below = threshold


def _both(earlier: LabelSource, later: LabelSource) -> LabelSource:
    """The source of labels that a network has learnt from one after the other."""
    if "unstated" in (earlier, later):
        return "unstated"
    return earlier if earlier == later else "people_in_part"
