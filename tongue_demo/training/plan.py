"""What a run is to train, on what budget, and in which folder."""

import hashlib
import json
import logging
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tongue_demo.data.dataset import Dataset
from tongue_demo.errors import DataError
from tongue_demo.weights.loading import MANIFEST, Weights

log = logging.getLogger(__name__)
WORK = "checkpoints"
# Steps and photos per step. A classifier that is not named here gets eight epochs.
BUDGETS = {"segmenter": (1500, 16), "adapt-classifier": (2000, 16), "marker": (3000, 12)}
CLASSIFIER_BATCH, EPOCHS, LEAST_STEPS = 16, 8, 60


@dataclass(frozen=True)
class Plan:
    """A setting of None takes each system's default."""

    systems: Sequence[str]
    features: Sequence[str] | None = None
    teacher: str | None = None
    steps: int | None = None
    batch: int | None = None
    size: int | None = None
    seed: int = 0

    def one_of(self, kind: Collection[str]) -> str | None:
        names = [name for name in self.systems if name in kind]
        if len(names) > 1:
            raise DataError(f"A weights folder holds only one of {' and '.join(names)}: name one.")
        return names[0] if names else None

    def budget(self, name: str, photos: int) -> tuple[int, int]:
        batch = self.batch or BUDGETS.get(name, (0, min(CLASSIFIER_BATCH, max(2, photos))))[1]
        return self.steps or BUDGETS.get(name, (max(LEAST_STEPS, EPOCHS * photos // batch), 0))[0], batch


def claim_folder(out: Path, plan: Plan, data: Dataset, start: Weights) -> None:
    """Start in an empty folder, or resume the very same run."""
    photos = ascii([(each.id, each.split, each.labels) for each in data.samples])
    settings = asdict(plan) | {"start": start.manifest.version, "data": hashlib.sha256(photos.encode()).hexdigest()}
    record = out / WORK / "settings.json"
    if (out / MANIFEST).exists():
        raise DataError(f"{out} already holds weights. Choose another --out.")
    if record.exists():
        if record.read_text() != json.dumps(settings):
            raise DataError(f"{out} holds an unfinished run with other settings or photos. Choose another --out.")
        log.info("Resuming the run in %s.", out)
    elif out.exists() and any(out.iterdir()):
        raise DataError(f"{out} is not empty. Choose another --out.")
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(settings))
