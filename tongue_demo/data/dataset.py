"""Labelled photos, as training and evaluation see them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tongue_demo.errors import DataError, UnreadablePhoto
from tongue_demo.photo.masks import read_mask
from tongue_demo.weights.manifest import LabelSource


@dataclass(frozen=True)
class Sample:
    id: str
    source: str
    split: str  # "train", "val" or "test"
    image: Path
    view: str = "top"  # one of VIEWS
    person: str = ""  # photos of one person are split and resampled together
    mask_file: Path | None = None
    box: tuple[float, ...] = ()  # centre x, centre y, width and height, as fractions
    labels: dict[str, str] = field(default_factory=dict)  # what scores are measured against
    opinions: dict[str, dict[str, str]] = field(default_factory=dict)  # other labels, by who gave them
    raters: dict[str, dict[str, str]] = field(default_factory=dict)  # each one's labels, where a sheet has several
    measured: dict[str, float] = field(default_factory=dict)  # counts and areas of signs, by other software

    @property
    def has_tongue(self) -> bool:
        """One that can be read."""
        return self.view == "top"

    def mask(self, size: tuple[int, int]) -> np.ndarray | None:
        return read_mask(self.mask_file, size) if self.mask_file else None

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except UnreadablePhoto as error:
            raise DataError(f"{self.image}: {error}") from error


@dataclass(frozen=True)
class Dataset:
    name: str
    description: str  # Markdown for the weights' card: what the photos are, their terms, and who labelled them
    samples: list[Sample]
    label_sources: dict[str, LabelSource]  # for each feature that has labels

    def split(self, name: str) -> list[Sample]:
        return [sample for sample in self.samples if name in (sample.split, "all")]

    def holding_out(self, sources: Collection[str]) -> "Dataset":
        """With the training photos of `sources` in `val`, where they speak for cameras that training never saw."""
        if unknown := set(sources) - {sample.source for sample in self.samples}:
            raise DataError(f"These photos have no source named {', '.join(sorted(unknown))}.")
        moved = [
            replace(each, split="val") if each.source in sources and each.split == "train" else each
            for each in self.samples
        ]
        return replace(self, samples=moved)
