"""What is fitted on a trained, stored classifier without gradients through its trunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from sklearn.covariance import shrunk_covariance
from sklearn.linear_model import LogisticRegression, Ridge

from tongue_demo.data.dataset import Sample
from tongue_demo.features import DISTORTIONS, FEATURES, GRADE_HEADS, VIEWS, WHITENED
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.effects import tinted
from tongue_demo.pipeline.classify import Classifier
from tongue_demo.pipeline.color_statistics import AROUND, COUNT
from tongue_demo.pipeline.outline import Upright
from tongue_demo.training.augment.jittered_crops import Jitter, draw_chances
from tongue_demo.training.crops import Crop
from tongue_demo.training.targets import target
from tongue_demo.weights.saving import rewrite_heads

LOOKS = 3500  # nearly clean, and as many distorted
# In logits. People call a tongue light or dark more often than the other labels do; chosen on their val photos.
TOWARDS_PEOPLE = {"pale": 0.6, "red": 0.3, "deep_red": 0.3}


@dataclass(frozen=True)
class Looks:
    """What the trunk made of training pictures, a row each."""

    samples: np.ndarray
    pooled: np.ndarray
    colors: np.ndarray
    distortions: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Looks":
        return Looks(self.samples[rows], self.pooled[rows], self.colors[rows], self.distortions[rows])

    def targets(self, head: str) -> np.ndarray:
        return np.array([target(sample, head) for sample in self.samples])


def refit(classifier: Classifier, crops: Sequence[Crop], seed: int) -> None:
    """Add the distance from these photos, refit view, grades and distortions, and shift tongue colour."""
    info, looks = classifier.info, _look_at(crops, classifier, seed)
    labelled = np.array([bool(sample.labels) for sample in looks.samples])
    clean = labelled & (np.arange(len(labelled)) < LOOKS)
    typical = np.nanmean(looks.colors[clean], 0)
    looks = replace(looks, colors=np.nan_to_num(looks.colors - typical))
    heads = {WHITENED: _whitening(looks.pooled[clean]), "view": _view_head(looks)}
    heads |= {
        head: _grade_head(classifier, sign, looks[clean]) for sign, head in GRADE_HEADS.items() if head in info.heads
    }
    heads["distortions"], color_weights = _distortion_head(looks[labelled])
    if "tongue_color" in info.features:
        shift = [TOWARDS_PEOPLE.get(name, 0) for name in FEATURES["tongue_color"]]
        heads["tongue_color"] = classifier.weights["tongue_color"], classifier.biases["tongue_color"] + shift
    info.typical_colors = np.nan_to_num(typical).astype(float).round(4).tolist()
    info.color_weights = {"distortions": color_weights.astype(float).round(4).tolist()}
    rewrite_heads(classifier.folder, info, heads)


def _look_at(crops: Sequence[Crop], classifier: Classifier, seed: int) -> Looks:
    chances, size = draw_chances(crops), classifier.info.size
    jitter = Jitter(crops, size)

    def look(number: int) -> tuple[Sample, np.ndarray, np.ndarray, np.ndarray]:
        random = np.random.default_rng([seed, number])
        crop = crops[random.choice(len(crops), p=chances)]
        mask, distortions, picture = jitter.look(crop, 0.1 if number < LOOKS else 1, random)
        exposure, warmth = random.normal(0, (0.1, 0.035))
        picture = tinted(picture, np.exp(exposure + warmth * np.array([1, 0, -1])))
        evidence = classifier(Upright(picture, cv2.resize(mask, (size, size)).view(bool), np.eye(3)))
        return crop.sample, evidence.pooled, evidence.colors, distortions + (2 * warmth, 0, 0, 0)

    return Looks(*map(np.array, zip(*each_in_order(look, range(2 * LOOKS), "refitting"), strict=True)))


def minimise(loss: Callable[[], torch.Tensor], parameters: list[torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(
        [each.requires_grad_() for each in parameters], max_iter=200, line_search_fn="strong_wolfe"
    )

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value

    optimizer.step(step)
    for each in parameters:
        each.requires_grad_(False)


def _whitening(pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spreads, axes = np.linalg.eigh(shrunk_covariance(np.cov(pooled.T), 0.1))
    weight = axes.T / np.sqrt(spreads)[:, None]
    weight /= np.median(np.sqrt(np.mean(((pooled - pooled.mean(0)) @ weight.T) ** 2, 1)))
    return weight, -weight.astype(np.float16) @ pooled.mean(0)


def _view_head(looks: Looks) -> tuple[np.ndarray, np.ndarray]:
    centre, spread = looks.pooled.mean(0), np.sqrt(looks.pooled.var(0).sum())
    features, wanted = torch.tensor((looks.pooled - centre) / spread), torch.tensor(looks.targets("view"))
    weight, bias = torch.zeros(len(VIEWS), len(centre)), torch.zeros(len(VIEWS))

    def loss() -> torch.Tensor:
        surprise = -(wanted * (features @ weight.T + bias).log_softmax(1)).sum()
        return (surprise + 0.01 * weight.square().sum() + 0.2 * bias.square().sum()) / len(wanted)

    minimise(loss, [weight, bias])
    return weight.numpy() / spread, bias.numpy() - weight.numpy() @ centre / spread


def _distortion_head(looks: Looks) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """The light is judged by the colours around the tongue, or a red or black tongue would be blamed on it."""
    rows = []
    for name, values in zip(DISTORTIONS, looks.distortions.T, strict=True):
        used = np.zeros(COUNT)
        used[AROUND] = name != "smear"
        model = Ridge(30).fit(np.hstack([looks.pooled, 10 * looks.colors * used]), values)
        rows.append((model.coef_[:-COUNT], model.intercept_, 10 * model.coef_[-COUNT:] * used))
    weight, bias, color_weights = map(np.array, zip(*rows, strict=True))
    return (weight, bias), color_weights


def _grade_head(classifier: Classifier, sign: str, looks: Looks) -> tuple[np.ndarray, np.ndarray]:
    """Only a sure sign is graded, and how sure it is says as much of its grade as the grade's own head."""
    names = GRADE_HEADS[sign], sign
    weights, biases = (np.array([each[name] for name in names]) for each in (classifier.weights, classifier.biases))
    odds = np.diff(np.einsum("hoc,nc->nho", weights, looks.pooled) + biases)[..., 0]
    sure = odds[:, 1] > 1
    wanted = looks.targets(names[0])[sure]
    model = LogisticRegression().fit(odds[sure].repeat(2, 0), [0, 1] * len(wanted), wanted.ravel())
    return np.tensordot(model.coef_[0], weights, 1), model.coef_[0] @ biases + (0, model.intercept_[0])
