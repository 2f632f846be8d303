"""Training a classifier from labels, and from a teacher if there is one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue_demo.evaluation.metrics import accuracy, macro_f1
from tongue_demo.features import FEATURES
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.networks.runtime import as_batch, mixed_precision, move_to_device
from tongue_demo.photo.geometry import resample
from tongue_demo.training import teacher as teaching
from tongue_demo.training.augment.camera import Light
from tongue_demo.training.augment.jittered_crops import JitteredCrops
from tongue_demo.training.crops import Crop
from tongue_demo.training.fit import Run, Schedule, cosine, fit
from tongue_demo.training.teacher import Teacher

FROM_TEACHER = 0.8  # its share of the targets
PHONE_LIGHT = Light(exposure=0.1, warmth=0.032, tint=0.01, gamma=0.05, saturation=0.04, shading=0.04, noise=0.008)


@dataclass(frozen=True)
class Recipe:
    size: int = 224
    rate: float = 6e-4
    weight_decay: float = 0.05
    schedule: Schedule = cosine
    average_over: float = 0.1
    masked: bool = False  # black out all but the tongue
    soft: bool = True  # learn from disputed photos and second opinions too
    balance: float = 0.3  # classes weigh count ** -balance
    light: Light | None = PHONE_LIGHT
    mixup: float = 0.0  # share of batches whose pictures are blended in pairs


RECIPES = {
    "resnet34": Recipe(),
    "fine-tune": Recipe(rate=2e-4),
    "distilled": Recipe(rate=1e-3, mixup=0.5),  # blending harms learning from labels alone
    "dinov2-small": Recipe(size=teaching.SIZE, rate=1e-4),
    "dinov2-base": Recipe(size=teaching.SIZE, rate=8e-5),
    "separate-resnet34": Recipe(
        rate=1e-4, weight_decay=0, schedule=lambda *_: 1, average_over=0, masked=True, soft=False, balance=0, light=None
    ),
}


def train_classifier(
    network: FeatureResNet | Teacher,
    recipe: Recipe,
    train: Sequence[Crop],
    val: Sequence[Crop],
    run: Run,
    teacher: Teacher | None = None,
) -> None:
    move_to_device(network, run.device)
    features = list(network.heads)
    widths = [len(FEATURES[feature]) for feature in features]
    views = JitteredCrops(train, features, [recipe.size, teaching.SIZE] if teacher else [recipe.size], recipe.soft)
    class_weights = []
    for counts in torch.as_tensor(views.targets.sum(0), device=run.device).split(widths):
        weights = (counts + 20) ** -recipe.balance
        class_weights.append(weights * counts.sum() / (weights * counts).sum())

    def loss(batch: list[Tensor], _progress: float) -> Tensor:
        targets, masks, *pictures = batch
        images = [as_batch(part, run.device) for part in pictures]
        if recipe.light:
            images[0] = recipe.light(images[0])
        if recipe.masked:
            images[0] = _blacken(images[0], masks)
        if torch.rand(()) < recipe.mixup:
            share = float(torch.rand(())) / 2
            targets, *images = (torch.lerp(part, part.roll(1, 0), share) for part in (targets, *images))
        with mixed_precision(run.device):
            with torch.no_grad():
                taught = teacher(images[1]) if teacher else None
            logits = network(images[0])
        losses = []
        for feature, wanted, weights in zip(features, targets.split(widths, 1), class_weights, strict=True):
            wanted = wanted * weights
            if taught:  # its answers already hold the class weights
                wanted = torch.lerp(wanted, taught[feature].float().softmax(1), FROM_TEACHER)
            losses.append(functional.cross_entropy(logits[feature].float(), wanted))
        return torch.stack(losses).mean()

    held_out = plain_views(val, recipe)

    def validate(candidate: nn.Module) -> float:
        scores = []
        for feature, logits in predict(candidate, held_out, run.device).items():
            truth, known = reference(val, feature)
            if known.any():
                guess = logits[known].argmax(1)
                scores.append((accuracy(truth, guess) + macro_f1(truth, guess, least=min(10, len(truth) // 8))) / 2)
        return float(np.mean(scores))

    groups = network.parameter_groups(recipe.rate) if isinstance(network, Teacher) else network.parameters()
    optimizer = torch.optim.AdamW(groups, recipe.rate, weight_decay=recipe.weight_decay, fused=True)
    fit(network, run, views, loss, validate, optimizer, recipe.schedule, recipe.average_over)


def reference(crops: Sequence[Crop], feature: str) -> tuple[np.ndarray, np.ndarray]:
    """The class numbers of the crops that have a label, and which crops those are."""
    labels = [crop.sample.labels.get(feature) for crop in crops]
    truth = np.array([FEATURES[feature].index(label) for label in labels if label], int)
    return truth, np.array([bool(label) for label in labels])


def plain_views(crops: Sequence[Crop], recipe: Recipe) -> Tensor:
    size = (recipe.size, recipe.size)
    pictures = np.stack([resample(crop.picture, crop.window.matrix(recipe.size), size) for crop in crops])
    images = as_batch(pictures, torch.device("cpu"))
    return _blacken(images, torch.as_tensor(np.stack([crop.mask for crop in crops]))) if recipe.masked else images


@torch.no_grad()
def predict(network: nn.Module, images: Tensor, device: torch.device) -> dict[str, np.ndarray]:
    answers = [network(batch.to(device)) for batch in images.split(64)]
    return {feature: torch.cat([each[feature] for each in answers]).float().cpu().numpy() for feature in answers[0]}


def _blacken(images: Tensor, masks: Tensor) -> Tensor:
    return images * (functional.interpolate(masks[:, None].float(), images.shape[-2:], mode="bilinear") > 0.5)
