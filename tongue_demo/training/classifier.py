"""Training a classifier from labels, and from a teacher if there is one."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn import functional

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.opinions import PEOPLES_COLOURS, agreed_labels
from tongue_demo.evaluation.metrics import accuracy, macro_f1
from tongue_demo.features import FEATURES, HEADS
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.networks.torch_runtime import as_batch, mixed_precision, move_to_device
from tongue_demo.photo.geometry import resample
from tongue_demo.pipeline.classify import softmax
from tongue_demo.training import teacher as teaching
from tongue_demo.training.augment.camera import Light
from tongue_demo.training.augment.jittered_crops import JitteredCrops
from tongue_demo.training.crops import Crop
from tongue_demo.training.fit import Run, Schedule, cosine, fit, move_back
from tongue_demo.training.targets import peoples_colour_target, target
from tongue_demo.training.teacher import Teacher

FROM_TEACHER = 0.8  # its share of the targets
PHONE_LIGHT = Light(exposure=0.1, warmth=0.032, tint=0.01, gamma=0.05, saturation=0.04, shading=0.04, noise=0.008)
# Beside the mean over the features. The few wrong views would otherwise be learnt by heart.
LOSS_WEIGHTS = {"view": 0.2, "distortions": 3.0, "tongue_color": 0.14, "peoples_colour": 0.12, "consistency": 1.5}
NEW_HEAD_RATE = 10  # times the trunk's
PEOPLES_CLASSES = [[FEATURES["tongue_color"].index(name) for name in names] for names in PEOPLES_COLOURS.values()]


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
    harshness: tuple[float, ...] = (0.1, 1)  # a look at each photo per entry; their answers are drawn together
    mixup: float = 0.0  # share of batches whose pictures are blended in pairs
    frozen: tuple[str, ...] = ()  # layers of the trunk
    memory: float = 0.0  # share of the instruments' targets that is the starting network's own answer
    keeps_norms: bool = False  # a small batch's own statistics would shift its photos' colours
    back_to_start: float = 0.0  # share of the way that the weights return afterwards


RECIPES = {
    "resnet34": Recipe(),
    "fine-tune": Recipe(rate=1.5e-4, average_over=0.2, frozen=("conv1", "bn1", "layer1"), keeps_norms=True),
    "adapt-classifier": Recipe(
        rate=1e-4,
        average_over=0.2,
        balance=0,
        frozen=("conv1", "bn1", "layer1"),
        memory=0.5,
        keeps_norms=True,
        back_to_start=0.5,
    ),
    "distilled": Recipe(rate=1e-3, mixup=0.5),  # blending harms learning from labels alone
    "dinov2-small": Recipe(size=teaching.SIZE, rate=1e-4, harshness=(0.15,)),
    "dinov2-base": Recipe(size=teaching.SIZE, rate=8e-5, harshness=(0.15,)),
    "separate-resnet34": Recipe(
        rate=1e-4,
        weight_decay=0,
        schedule=lambda *_: 1,
        average_over=0,
        masked=True,
        soft=False,
        balance=0,
        light=None,
        harshness=(0,),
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
    start = deepcopy(network) if recipe.back_to_start else None
    for name in recipe.frozen:
        network.trunk.get_submodule(name).requires_grad_(False)
    targets = _targets(network, recipe, train, run.device)
    widths = [each.shape[1] for each in targets.values()]
    looks = len(recipe.harshness)
    draw = JitteredCrops(
        train, np.hstack(list(targets.values())), recipe.size, recipe.harshness, teaching.SIZE if teacher else 0
    )

    def loss(batch: list[Tensor], _progress: float) -> Tensor:
        joined, masks, distortions, pictures, *clean = batch
        network.train(not recipe.keeps_norms)
        images = as_batch(pictures.flatten(0, 1), run.device)
        images = recipe.light(images) if recipe.light else images
        images = _blacken(images, masks.flatten(0, 1)) if recipe.masked else images
        parts = [images.unflatten(0, (-1, looks)), joined, distortions, *(as_batch(each, run.device) for each in clean)]
        if torch.rand(()) < recipe.mixup:
            share = float(torch.rand(())) / 2
            parts = [torch.lerp(part, part.roll(1, 0), share) for part in parts]
        images, joined, distortions, *clean = parts
        wanted = dict(zip(targets, joined.split(widths, 1), strict=True))
        with mixed_precision(run.device):
            with torch.no_grad():
                for feature, taught in teacher(clean[0]).items() if teacher else ():
                    share = FROM_TEACHER * wanted["view"][:, :1]  # it knows only top views
                    wanted[feature] = torch.lerp(wanted[feature], taught.float().softmax(1), share)
            outputs = network(images.flatten(0, 1).contiguous(memory_format=torch.channels_last))
        return _loss(
            {name: each.float().unflatten(0, (-1, looks)) for name, each in outputs.items()}, wanted, distortions
        )

    held_out = plain_crops(val, recipe)
    optimizer = torch.optim.AdamW(_groups(network, recipe.rate), weight_decay=recipe.weight_decay, fused=True)
    fit(
        network,
        run,
        draw,
        loss,
        lambda candidate: _score(predict(candidate, held_out, run.device), val),
        optimizer,
        recipe.schedule,
        recipe.average_over,
        keep_last=bool(recipe.back_to_start),
    )
    if start:
        move_back(network, start, recipe.back_to_start)


def _groups(network: FeatureResNet | Teacher, rate: float) -> list[dict[str, Any]]:
    if isinstance(network, Teacher):
        return network.parameter_groups(rate)
    return [{"params": network.trunk.parameters(), "lr": rate}] + [
        {"params": head.parameters(), "lr": rate * (2 if name in FEATURES else NEW_HEAD_RATE)}
        for name, head in network.heads.items()
    ]


def _targets(
    network: FeatureResNet | Teacher, recipe: Recipe, crops: Sequence[Crop], device: torch.device
) -> dict[str, np.ndarray]:
    """A row per crop, with the class weights in it."""
    heads = [name for name in HEADS if name == "view" or (name in network.heads and name != "distortions")]
    targets = {name: np.array([target(crop.sample, name, recipe.soft) for crop in crops]) for name in heads}
    features = [name for name in heads if name in FEATURES]
    for feature in features:
        counts = targets[feature].sum(0)
        weights = (counts + 20) ** -recipe.balance
        targets[feature] *= weights * counts.sum() / (weights * counts).sum()
    # The starting network had a teacher. It is trusted where it was taught most, except on the colour that it missed.
    known = [i for i, crop in enumerate(crops) if crop.sample.labels and crop.sample.source not in PHONE_SOURCES]
    for start in range(0, len(known) if recipe.memory else 0, 256):
        rows = known[start : start + 256]
        with mixed_precision(device):
            answers = predict(network.eval(), plain_crops([crops[row] for row in rows], recipe), device)
        for feature in set(features) - {"tongue_color"}:
            targets[feature][rows] += recipe.memory * (softmax(answers[feature]) - targets[feature][rows])
    if recipe.soft and "tongue_color" in features:
        targets["peoples_colour"] = np.array([peoples_colour_target(crop.sample) for crop in crops])
    return targets


def _loss(outputs: dict[str, Tensor], wanted: dict[str, Tensor], distortions: Tensor) -> Tensor:
    """`outputs` and `distortions` are shaped (photos, looks, values), and `wanted` (photos, values)."""
    features = [name for name in outputs if name in FEATURES]
    labelled = (torch.cat([wanted[name] for name in features], 1).sum(1, keepdim=True) > 0).float()
    if "peoples_colour" in wanted:
        colours = [outputs["tongue_color"][..., classes].logsumexp(-1) for classes in PEOPLES_CLASSES]
        outputs = outputs | {"peoples_colour": torch.stack(colours, -1)}
    looks = torch.linspace(1.25, 0.75, distortions.shape[1], device=distortions.device)
    # A little green or fading is all that parts light red from pale. A network taught to overlook them cannot tell.
    true_colour = 0.1 + 1.2 * (-((distortions[..., 1] / 0.03) ** 2) - (distortions[..., 2] / 0.06) ** 2).exp()
    losses = []
    for name, output in outputs.items():
        if name == "distortions":
            loss = functional.smooth_l1_loss(output, distortions, reduction="none", beta=0.1).mean(-1) * labelled
        else:
            logs = output.log_softmax(-1)
            loss = -(wanted[name][:, None] * logs).sum(-1) * looks
            if name in FEATURES:
                drift = functional.kl_div(logs, logs[:, :1].detach(), reduction="none", log_target=True).sum(-1)
                loss = loss + LOSS_WEIGHTS["consistency"] * drift * labelled
            if name in ("tongue_color", "peoples_colour"):
                loss = loss * true_colour * true_colour[:, :1].clamp(max=1)
        losses.append(loss.mean() * LOSS_WEIGHTS.get(name, 1 / len(features)))
    return torch.stack(losses).sum()


def _score(logits: dict[str, np.ndarray], val: Sequence[Crop]) -> float:
    """Instruments and phones count alike, however few the phones' photos are. So does the view, if it is learnt."""
    phone = np.array([crop.sample.source in PHONE_SOURCES for crop in val])
    parts = []
    for group in (phone, ~phone):
        scores = []
        for feature in logits.keys() & FEATURES.keys():
            truth, known = reference(val, feature)
            truth, guess = truth[group[known]], logits[feature][known & group].argmax(1)
            if len(truth):
                scores.append((accuracy(truth, guess) + macro_f1(truth, guess, least=min(10, len(truth) // 8))) / 2)
        parts += [np.mean(scores)] if scores else []
    top = [crop.sample.has_tongue for crop in val]
    if "view" in logits and not all(top):
        parts.append(roc_auc_score(top, softmax(logits["view"])[:, 0]))
    return float(np.mean(parts))


def reference(crops: Sequence[Crop], feature: str) -> tuple[np.ndarray, np.ndarray]:
    """The class numbers of the crops that have an undisputed label, and which crops those are."""
    labels = [agreed_labels(crop.sample).get(feature) for crop in crops]
    truth = np.array([FEATURES[feature].index(label) for label in labels if label], int)
    return truth, np.array([bool(label) for label in labels])


def plain_crops(crops: Sequence[Crop], recipe: Recipe) -> Tensor:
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
