"""The classifiers of a new weights folder: trained, stored, refitted and calibrated."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tongue_demo.data import corpus
from tongue_demo.data.dataset import Dataset
from tongue_demo.errors import DataError
from tongue_demo.evaluation.agreement import NONE, class_numbers
from tongue_demo.features import CHECK_HEADS, FEATURES, GRADE_HEADS
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.pipeline.classify import Classifier, Evidence, calibrated
from tongue_demo.training import fine_tuning, stored_classifier
from tongue_demo.training.calibration import calibrate, fit_temperature, uncertain_below
from tongue_demo.training.classifier import RECIPES, train_classifier
from tongue_demo.training.crops import Crop, labelled_from_phones, selfie_crops, unlabelled, whole_frames
from tongue_demo.training.fine_tuning import Comparison, rightly_read
from tongue_demo.training.fit import Run
from tongue_demo.training.plan import WORK, Plan
from tongue_demo.training.refit import refit
from tongue_demo.training.teacher import Teacher
from tongue_demo.weights.loading import Weights
from tongue_demo.weights.manifest import ClassifierInfo, FeatureInfo, LabelSource
from tongue_demo.weights.saving import rewrite_heads, save_network
from tongue_demo.weights.torch_networks import load_network

log = logging.getLogger(__name__)
TEACHER_BATCH, TEACHER_EPOCHS = 64, 14


@dataclass(frozen=True)
class ClassifierStage:
    plan: Plan
    data: Dataset
    start: Weights
    new: Weights  # which begins as a copy of `start`
    run: Callable[[str, int, int], Run]

    def train(self, system: str, train: list[Crop], val: list[Crop], starting: Mapping[str, Classifier]) -> None:
        features = [each for each in FEATURES if each in (self.plan.features or self.data.label_sources)]
        labelled = [crop for crop in train + val if crop.sample.labels]
        heads_alone = system == "fine-tune" and len(labelled) < fine_tuning.FEW_PHOTOS
        for feature in features:
            if not all(
                any(feature in crop.sample.labels for crop in each)
                for each in ([labelled] if heads_alone else [train, val])
            ):
                raise DataError(
                    f"{feature} needs labelled tongues in both train and val. Add some, or narrow --features."
                )
        if heads_alone:
            self._tune_heads(features, labelled, starting)
        elif system == "fine-tune":
            self._tune_trunk(features, train, val, starting)
        else:
            for group in [[feature] for feature in features] if system == "separate-resnet34" else [features]:
                info, trained, _ = self._train_network(system, group, train, val)
                self._adopt(info, trained)

    def _tune_heads(self, features: list[str], crops: list[Crop], starting: Mapping[str, Classifier]) -> None:
        seen = {each: stored_classifier.examine(each, crops) for each in {starting[feature] for feature in features}}
        people, comparisons = np.array([crop.sample.person or crop.sample.id for crop in crops]), {}
        for feature in features:
            old, classifier, truth = self.start.manifest.features[feature], starting[feature], _truth(crops, feature)
            evidence = seen[classifier]
            change, held_out = fine_tuning.tune_head(feature, old, evidence, truth, people)
            comparisons[feature] = Comparison(
                _rightly_read(feature, old, evidence, truth), rightly_read(held_out, old, evidence, truth)
            )
            if not comparisons[feature].gains:
                continue
            info, doubt = (
                self._feature_info(feature, crops, continued=True),
                np.array([[each.doubt] for each in evidence]),
            )
            fit_temperature(info, held_out, truth, doubt, np.ones(len(truth)))
            info.uncertain_below = uncertain_below([calibrated(held_out, info, doubt)], [truth])
            self.new.manifest.features[feature] = info
            (stored,) = (each for each in self.new.manifest.classifiers if each.file == classifier.info.file)
            weight, bias = (
                change.trust * classifier.weights[feature] + change.weight,
                change.trust * classifier.biases[feature] + change.bias,
            )
            rewrite_heads(self.new.folder, stored, {feature: (weight, bias)})
            if feature in stored.color_weights:
                stored.color_weights[feature] = np.multiply(change.trust, stored.color_weights[feature]).tolist()
        print(fine_tuning.comparison_table(comparisons, "cross-validated by person on the train and val photos"))

    def _tune_trunk(
        self, features: list[str], train: list[Crop], val: list[Crop], starting: Mapping[str, Classifier]
    ) -> None:
        info, trained, evidence = self._train_network("fine-tune", features, train, val)
        seen = {each: stored_classifier.examine(each, val) for each in {starting[feature] for feature in features}}
        comparisons = {
            name: Comparison(
                _rightly_read(name, self.start.manifest.features[name], seen[starting[name]], _truth(val, name)),
                _rightly_read(name, trained[name], evidence, _truth(val, name)),
            )
            for name in features
        }
        print(fine_tuning.comparison_table(comparisons, "on the val photos"))
        info.features = [name for name in features if comparisons[name].gains]
        if info.features:
            self._adopt(info, {name: trained[name] for name in info.features})
        else:
            (self.new.folder / info.file).unlink()

    def _train_network(
        self, system: str, features: list[str], train: list[Crop], val: list[Crop]
    ) -> tuple[ClassifierInfo, dict[str, FeatureInfo], list[Evidence]]:
        """Store one network. Returns it, its calibrated features, and its evidence on `val`."""
        checks = self.data.name == corpus.NAME and system in ("resnet34", "adapt-classifier")
        extra_heads = [*(head for sign, head in GRADE_HEADS.items() if sign in features), *CHECK_HEADS] * checks
        labelled = [crop for crop in train if crop.sample.labels]
        drawn = self._with_other_views(train) if checks else labelled
        teacher = self._train_teacher(self.plan.teacher, features, labelled, val) if self.plan.teacher else None
        name = features[0] if len(features) == 1 else "classifier"
        run = self.run(name, *self.plan.budget(system, len(drawn)))
        recipe = RECIPES["distilled" if teacher and system == "resnet34" else system]
        network, continued = FeatureResNet(features + extra_heads), system in ("fine-tune", "adapt-classifier")
        if continued:
            inherited = self._inherit(network, features)
            recipe = replace(recipe, size=inherited.size, masked=inherited.masked)
        else:
            network.load_pretrained()
        recipe = replace(recipe, size=self.plan.size or recipe.size)
        train_classifier(network, recipe, drawn, val, run, teacher)

        while any(info.file == f"{name}.safetensors" for info in self.start.networks):
            name += "-new"
        saved = save_network(network, self.new.folder / f"{name}.safetensors", "resnet34", recipe.size)
        info = ClassifierInfo(**saved.model_dump(), features=features, extra_heads=extra_heads, masked=recipe.masked)
        # The public photos' counts already hold those that the starting network saw.
        trained = {each: self._feature_info(each, labelled, continued=system == "fine-tune") for each in features}
        return info, trained, self._finish(info, trained, drawn, val)

    def _finish(
        self, info: ClassifierInfo, features: Mapping[str, FeatureInfo], train: list[Crop], val: list[Crop]
    ) -> list[Evidence]:
        """All that follows the training of a stored network. Returns its evidence on `val`."""
        folder, work = self.new.folder, self.new.folder / WORK
        if len(val) * len(info.features) >= stored_classifier.INT8_LEAST_LABELS and not info.masked:
            stored_classifier.set_int8_ranges(folder, info, [crop for crop in train if crop.sample.labels], work)
        if "distortions" in info.heads:
            refit(stored_classifier.open_classifier(folder, info, work), train, self.plan.seed)
        evidence = stored_classifier.examine_checking_int8(folder, info, val, work)
        calibrate(info, features, [crop.sample for crop in val], evidence)
        return evidence

    def _with_other_views(self, train: list[Crop]) -> list[Crop]:
        samples = self.data.split("train")
        return (
            train
            + unlabelled(labelled_from_phones(train))
            + whole_frames([each for each in samples if not each.has_tongue])
            + selfie_crops(samples, self.plan.seed)
        )

    def _adopt(self, new: ClassifierInfo, features: Mapping[str, FeatureInfo]) -> None:
        """The earlier classifiers stay for whatever else they read, which therefore cannot drift."""
        kept = [new]
        for info in reversed(self.new.manifest.classifiers):
            if set(info.heads) - {head for later in kept for head in later.heads}:
                kept.insert(0, info)
        plain = new.file.replace("-new", "")
        if all(info.file != plain for info in kept):
            (self.new.folder / new.file).replace(self.new.folder / plain)
            new.file = plain
        self.new.manifest.classifiers = kept
        self.new.manifest.features |= features

    def _inherit(self, network: FeatureResNet, features: list[str]) -> ClassifierInfo:
        """Copy the latest starting classifier that reads all of these features."""
        for info in reversed(self.start.manifest.classifiers):
            if set(features) <= set(info.features):
                network.load_state_dict(load_network(self.start.folder, info).state_dict(), strict=False)
                return info
        raise DataError("No one classifier of these weights reads all of the features. Narrow them with --features.")

    def _train_teacher(self, name: str, features: list[str], train: list[Crop], val: list[Crop]) -> Teacher:
        run = self.run(f"{name}-{features[0]}", max(1, TEACHER_EPOCHS * len(train) // TEACHER_BATCH), TEACHER_BATCH)
        network = Teacher(name, features)
        train_classifier(network, RECIPES[name], train, val, run)
        return network

    def _feature_info(self, feature: str, crops: Sequence[Crop], continued: bool) -> FeatureInfo:
        before, source, truth = (
            self.start.manifest.features[feature],
            self.data.label_sources[feature],
            _truth(crops, feature),
        )
        counts = np.bincount(truth[truth != NONE], minlength=len(before.classes)) + continued * np.array(
            before.training_photos
        )
        source = _both(before.label_source, source) if continued else source
        return before.model_copy(
            update={"label_source": source, "training_photos": counts.tolist(), "test_score": None}, deep=True
        )


def _truth(crops: Sequence[Crop], feature: str) -> np.ndarray:
    return class_numbers([crop.sample.labels for crop in crops], feature)


def _rightly_read(feature: str, info: FeatureInfo, evidence: Sequence[Evidence], truth: np.ndarray) -> np.ndarray:
    return rightly_read(np.array([each.logits(feature) for each in evidence]), info, evidence, truth)


def _both(earlier: LabelSource, later: LabelSource) -> LabelSource:
    """The source of labels that a network has learnt from one after the other."""
    if "unstated" in (earlier, later):
        return "unstated"
    return earlier if earlier == later else "people_in_part"
