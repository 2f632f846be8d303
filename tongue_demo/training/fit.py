"""The one training loop: seeded, resumable, and keeping the best weights by validation score."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from tongue_demo.networks.torch_runtime import mixed_precision

Draw = Callable[[np.random.Generator], tuple[np.ndarray, ...]]
# From the share of steps done and the validation scores so far to a factor on the learning rate; 0 stops early.
Schedule = Callable[[float, Sequence[float]], float]

VALIDATIONS = 10
AVERAGE_EVERY = 4


@dataclass(frozen=True)
class Run:
    checkpoint: Path
    steps: int
    batch: int
    seed: int
    device: torch.device
    workers: int  # processes that prepare batches


def cosine(progress: float, _scores: Sequence[float]) -> float:
    return min(1, 0.02 + progress / 0.05) * (0.505 + 0.495 * math.cos(math.pi * progress))


def on_plateau(_progress: float, scores: Sequence[float]) -> float:
    """A tenth of the rate after two validations without gain, and stop after four."""
    stalls = [count - 1 - int(np.argmax(scores[:count])) for count in range(1, len(scores) + 1)]
    return 0 if 4 in stalls else 0.1 ** stalls.count(2)


def move_back(network: nn.Module, start: nn.Module, share: float) -> None:
    """Part of the way back to its start, a network regains most of what it forgot, and keeps most that it learnt."""
    for now, before in zip(network.state_dict().values(), start.state_dict().values(), strict=True):
        if now.is_floating_point():
            now.lerp_(before, share)


class Batches(Dataset[list[np.ndarray]]):
    """Each step's batch follows from the seed and the step alone, so a resumed run sees the same pictures."""

    def __init__(self, draw: Draw, size: int, seed: int) -> None:
        self.draw, self.size, self.seed = draw, size, seed

    def __getitem__(self, step: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.seed, step])
        return [np.stack(part) for part in zip(*(self.draw(random) for _ in range(self.size)), strict=True)]


def fit(
    network: nn.Module,
    run: Run,
    draw: Draw,
    loss: Callable[[list[Tensor], float], Tensor],
    validate: Callable[[nn.Module], float],
    optimizer: torch.optim.Optimizer,
    schedule: Schedule = cosine,
    average_over: float = 0.05,
    keep_last: bool = False,
) -> None:
    """Train `network` and leave it with its best weights, averaged over the last `average_over` of the steps."""
    decay = 1 - AVERAGE_EVERY / max(AVERAGE_EVERY, average_over * run.steps)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay), use_buffers=True).eval()
    rates = [group["lr"] for group in optimizer.param_groups]
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "average": average,
        "optimizer": optimizer,
    }
    done, scores, best = 0, [], {}
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, run.device, weights_only=True)
        done, scores, best = saved["done"], saved["scores"], saved["best"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    if run.workers:
        cv2.setNumThreads(0)  # OpenCV's thread pool does not survive a fork
    batches = DataLoader(
        Batches(draw, run.batch, run.seed),
        batch_size=None,
        sampler=range(done, run.steps),
        num_workers=run.workers,
        multiprocessing_context="fork" if run.workers else None,
        pin_memory=run.device.type == "cuda",
    )
    network.train()
    bar = tqdm(batches, run.checkpoint.stem, run.steps, initial=done, unit="step", mininterval=2)
    for step, batch in enumerate(bar, done + 1):
        progress = (step - 1) / run.steps
        factor = schedule(progress, scores)
        if not factor:
            break
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * factor
        torch.manual_seed(run.seed * 1_000_003 + step)
        optimizer.zero_grad()
        loss([part.to(run.device, non_blocking=run.device.type == "cuda") for part in batch], progress).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        optimizer.step()
        due = step % math.ceil(run.steps / VALIDATIONS) == 0 or step == run.steps
        if due or step % AVERAGE_EVERY == 0:
            average.update_parameters(network)
        if due:
            with torch.no_grad(), mixed_precision(run.device):
                scores.append(validate(average.module))
            if keep_last or scores[-1] >= max(scores):
                best = {name: value.clone() for name, value in average.module.state_dict().items()}
            bar.set_postfix(val=f"{scores[-1]:.4f}", best=f"{max(scores):.4f}")
            states = {name: part.state_dict() for name, part in parts.items()}
            unfinished = run.checkpoint.with_suffix(".part")
            torch.save({"done": step, "scores": scores, "best": best, **states}, unfinished)
            os.replace(unfinished, run.checkpoint)
    network.load_state_dict(best)
    network.eval()
