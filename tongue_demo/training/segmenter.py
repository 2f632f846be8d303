"""Training a segmenter: ours, or one of the papers' with its own loss and schedule."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue_demo.networks.parts import MaskNetwork, Masks
from tongue_demo.networks.torch_runtime import as_batch, mixed_precision, move_to_device, torch_runner
from tongue_demo.photo.masks import TONGUE, UNKNOWN
from tongue_demo.pipeline.segment import Segmenter
from tongue_demo.training.augment.camera import Light
from tongue_demo.training.augment.scenes import Scenes
from tongue_demo.training.augment.selfies import OutlinedPhoto
from tongue_demo.training.fit import Batches, Run, Schedule, cosine, fit, move_back, on_plateau
from tongue_demo.training.outlined_photos import LOOK_ALIKES, complete_outlines, look_alikes

ANY_LIGHT = Light(exposure=0.28, warmth=0.11, tint=0.045, gamma=0.2, saturation=0.3, shading=0.15, noise=0.025)
FIRST_ROUND = 0.15  # share of our recipe's steps before unknown pixels are filled in
VALIDATION_SCENES = 512
BACK_TO_START = 0.4  # of the way, after adapting: on val, the outlines recover and the new refusals stay


@dataclass(frozen=True)
class Recipe:
    rate: float
    schedule: Schedule
    dice: bool = False
    frozen_until: float = 0.0  # share of the steps with the encoder frozen
    ours: bool = False  # adds any way up, two sizes, weight decay and averaging, and a second round
    adapts: bool = False  # starts from a trained network, which fills in unknown pixels and keeps its batch norms


RECIPES = {
    "light-unet": Recipe(2e-3, cosine, dice=True, ours=True),
    "adapt-segmenter": Recipe(4e-4, cosine, dice=True, ours=True, adapts=True),
    "vgg16-unet": Recipe(1e-4, lambda progress, _: 1 if progress < 0.5 else 0.1, dice=True, frozen_until=0.5),
    "unet": Recipe(1e-4, on_plateau),
    "resunet": Recipe(1e-4, on_plateau),
    "double-unet": Recipe(1e-4, on_plateau),
}

Sourced = Sequence[tuple[str, OutlinedPhoto]]


def train_segmenter(network: MaskNetwork, recipe: Recipe, train: Sourced, val: Sourced, size: int, run: Run) -> None:
    move_to_device(network, run.device)
    start = deepcopy(network)
    if recipe.ours and any((photo.mask == UNKNOWN).any() for _, photo in train):
        if not recipe.adapts:
            steps = max(1, round(run.steps * FIRST_ROUND))
            first = replace(run, steps=steps, checkpoint=run.checkpoint.with_stem("first-round"))
            _fit(network, recipe, train, val, size, first)
            run = replace(run, steps=max(1, run.steps - steps), seed=run.seed + 1)
        sources, photos = zip(*train, strict=True)
        finder = Segmenter(torch_runner(deepcopy(network), run.device), size)
        mistaken = look_alikes([each for each in photos if not each.has_tongue], finder)
        train = list(zip(sources, complete_outlines(photos, network.eval(), size, run.device), strict=True))
        train += [(LOOK_ALIKES, each) for each in mistaken]
    _fit(network, recipe, train, val, size, run)
    if recipe.adapts:
        move_back(network, start, BACK_TO_START)


def _fit(network: MaskNetwork, recipe: Recipe, train: Sourced, val: Sourced, size: int, run: Run) -> None:
    held_out = Batches(Scenes(val, size, recipe.ours), min(VALIDATION_SCENES, 8 * len(val)), seed=0)[0]

    def loss(batch: list[Tensor], progress: float) -> Tensor:
        pictures, masks, directions, present = batch
        network.train(not recipe.adapts)
        if recipe.frozen_until:
            network.get_submodule("encoder").requires_grad_(progress >= recipe.frozen_until)
        images = as_batch(pictures, run.device)
        images = torch.lerp(
            images, ANY_LIGHT(images), (1.6 * torch.rand(len(images), 1, 1, 1, device=run.device)).clamp(max=1)
        )
        if recipe.ours and torch.rand(()) < 0.35:  # the first pass sees the whole frame smaller
            smaller = size * 5 // 8
            images = functional.interpolate(images, smaller, mode="bilinear", antialias=True)
            masks = functional.interpolate(masks[:, None], smaller, mode="nearest-exact")[:, 0]
        with mixed_precision(run.device):
            output = network(images.contiguous(memory_format=torch.channels_last))
        return _mask_loss(output.logits.float(), masks, recipe.dice) + _pose_loss(output, masks, directions, present)

    def validate(candidate: nn.Module) -> float:
        """Mean IoU, where an empty answer to an empty scene counts as 1."""
        scores = []
        for start in range(0, len(held_out[0]), run.batch):
            pictures, masks = (part[start : start + run.batch] for part in held_out[:2])
            found = (candidate(as_batch(pictures, run.device)).logits[:, -1] > 0).cpu().numpy() & (masks != UNKNOWN)
            true = masks == TONGUE
            scores.extend(((found & true).sum((1, 2)) + 1) / ((found | true).sum((1, 2)) + 1))
        return float(np.mean(scores))

    # A slow encoder keeps ImageNet's knowledge of the many things that are no tongue.
    groups = [
        {"params": list(part.parameters()), "lr": recipe.rate * (0.2 if recipe.ours and name == "encoder" else 1)}
        for name, part in network.named_children()
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02 if recipe.ours else 0, fused=True)
    scenes = Scenes(train, size, recipe.ours)
    average_over = 0.2 if recipe.adapts else 0.05 * recipe.ours
    # A trained network starts at its best IoU, and the refusals that it goes on to learn hardly show in that.
    fit(network, run, scenes, loss, validate, optimizer, recipe.schedule, average_over, keep_last=recipe.adapts)


def _mask_loss(logits: Tensor, masks: Tensor, dice: bool) -> Tensor:
    known, true = (masks != UNKNOWN)[:, None], (masks == TONGUE)[:, None].float().expand_as(logits)
    total = (functional.binary_cross_entropy_with_logits(logits, true, reduction="none") * known).mean()
    if dice:
        found = logits.sigmoid() * known
        overlap = (2 * (found * true).sum((2, 3)) + 20) / ((found + true).sum((2, 3)) + 20)
        total = total + ((1 - overlap) * true.amax((2, 3))).mean()
    return total


def _pose_loss(output: Masks, masks: Tensor, directions: Tensor, present: Tensor) -> Tensor | float:
    if output.directions is None or output.presence is None:
        return 0.0
    cover = functional.adaptive_avg_pool2d((masks == TONGUE)[:, None].float(), output.directions.shape[-1])
    error = (output.directions.float() - directions[..., None, None]).abs().mean(1, keepdim=True)
    pointing = ((error * cover).sum((1, 2, 3)) / (cover.sum((1, 2, 3)) + 1e-3)).mean()
    return 0.3 * pointing + 0.2 * functional.binary_cross_entropy_with_logits(output.presence.float(), present)
