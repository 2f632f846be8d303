"""Training the marker."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue_demo.features import MARKS
from tongue_demo.networks.marker import MarkerUNet
from tongue_demo.networks.torch_runtime import as_batch, mixed_precision, move_to_device
from tongue_demo.photo.effects import saturated, tinted
from tongue_demo.training.augment.camera import degrade
from tongue_demo.training.fit import Run, fit
from tongue_demo.training.marks.examples import Example

RATE = 4e-3
AREA_WEIGHT = 3.0


def train_marker(network: MarkerUNet, train: Sequence[Example], val: Sequence[Example], run: Run) -> None:
    move_to_device(network, run.device)
    chances = np.array([each.weight for each in train]) / sum(each.weight for each in train)

    def draw(random: np.random.Generator) -> tuple[np.ndarray, ...]:
        example, step = train[random.choice(len(train), p=chances)], random.choice([-1, 1])
        picture = tinted(example.inputs[..., :3], np.exp(random.normal(0, 0.035, 3) + random.normal(-0.03, 0.1)))
        picture = degrade(saturated(picture, np.exp(random.normal(0, 0.1))), random, most_blur=1.1, least_quality=60)
        return np.dstack([picture, example.inputs[..., 3:]])[:, ::step], example.marks[:, ::step], example.known

    def loss(model: nn.Module, batch: Sequence[Tensor]) -> Tensor:
        inputs, bits, known = (part.to(run.device) for part in batch)
        with mixed_precision(run.device):
            logits = model(as_batch(inputs, run.device))
        wanted = torch.stack([(bits >> index) & 1 for index in range(len(MARKS))], 1).float()
        return _loss(logits.float().contiguous(), wanted, (inputs[:, None, ..., 3] > 127).float(), known)

    def validate(candidate: nn.Module) -> float:
        batches = [val[start : start + run.batch] for start in range(0, len(val), run.batch)]
        parts = ("inputs", "marks", "known")
        stacked = ([torch.as_tensor(np.stack([getattr(e, part) for e in each])) for part in parts] for each in batches)
        return -float(np.mean([loss(candidate, batch).item() for batch in stacked]))

    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.01, fused=True)
    fit(network, run, draw, lambda batch, _: loss(network, batch), validate, optimizer)


def _loss(logits: Tensor, wanted: Tensor, tongue: Tensor, known: Tensor) -> Tensor:
    """Per pixel, by overlap, and by area: the filters' places are rough, but the measured areas are not."""
    area, found = tongue.sum((2, 3)), logits.sigmoid() * tongue
    pixels = (functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none") * tongue).sum((2, 3)) / area
    ours, theirs = found.sum((2, 3)), wanted.sum((2, 3))
    overlap = (1 - 2 * (found * wanted).sum((2, 3)) / (ours + theirs + 1)) * (theirs > 0)
    amount = ((ours / area + 0.002).sqrt() - (theirs / area + 0.002).sqrt()).abs()
    return ((2 * pixels + overlap + AREA_WEIGHT * amount) * known).mean()
