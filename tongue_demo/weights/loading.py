"""Finding a weights folder, bundled, on disk or on the Hugging Face Hub, and checking that it is whole."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tongue_demo.errors import WeightsError
from tongue_demo.networks.systems import MARKER, SEGMENTER_ARCHITECTURES
from tongue_demo.weights.manifest import FORMAT_VERSION, READABLE_VERSIONS, Manifest, NetworkInfo

BUNDLED = Path(__file__).parent / "bundled"
MANIFEST = "weights.json"
REPOSITORY = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(@(?P<revision>\S+))?")

WeightsSource = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Weights:
    folder: Path
    manifest: Manifest

    @property
    def networks(self) -> list[NetworkInfo]:
        return [self.manifest.segmenter, *self.manifest.classifiers, *filter(None, [self.manifest.marker])]


def open_weights(source: WeightsSource = None) -> Weights:
    """`source` is a folder or `owner/repo[@revision]`; by default `TONGUE_DEMO_WEIGHTS`, or else the bundled folder."""
    folder = _folder(source if source is not None else os.environ.get("TONGUE_DEMO_WEIGHTS") or BUNDLED)
    weights = Weights(folder, _manifest(folder / MANIFEST))
    for info in weights.networks:
        known = (
            ("resnet34",)
            if info in weights.manifest.classifiers
            else (MARKER,)
            if info is weights.manifest.marker
            else SEGMENTER_ARCHITECTURES
        )
        if info.architecture not in known:
            raise WeightsError(f"{folder} needs the network '{info.architecture}', which this release lacks.")
        if not (folder / info.file).is_file():
            raise WeightsError(f"{folder / info.file} is missing.")
        if digest(folder / info.file) != info.sha256:
            raise WeightsError(f"{folder / info.file} is damaged: its checksum differs. Copy or download it again.")
    return weights


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _folder(source: str | os.PathLike[str]) -> Path:
    if source and Path(source).is_dir():
        return Path(source)
    repository = REPOSITORY.fullmatch(source) if isinstance(source, str) else None
    # A mistyped path under a local folder must not fetch a stranger's repository of that name.
    if not repository or (Path(repository["owner"]).is_dir() and not repository["revision"]):
        hint = " For the Hub repository of that name, add @main." if repository else ""
        raise WeightsError(f"There is no weights folder at '{source}'.{hint}")
    return _download(repository["name"], repository["revision"])


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=[MANIFEST, "*.safetensors"]))
    except errors.RevisionNotFoundError as error:
        raise WeightsError(f"The Hub repository {name} has no revision {revision}.") from error
    except errors.RepositoryNotFoundError as error:
        message = f"{name} is neither a folder nor a Hub repository that you can read. A private one needs HF_TOKEN."
        raise WeightsError(message) from error
    except errors.LocalEntryNotFoundError as error:
        raise WeightsError(f"The Hub cannot be reached, and there is no cached copy of {name}.") from error
    except (OSError, ValueError) as error:
        raise WeightsError(f"{name} could not be downloaded: {error}") from error


def _manifest(path: Path) -> Manifest:
    try:
        content = json.loads(path.read_bytes())
        version = content["format_version"]
        if version not in READABLE_VERSIONS:
            raise WeightsError(f"{path} has format version {version}; this tongue-demo reads up to {FORMAT_VERSION}.")
        return Manifest.model_validate(content)
    except FileNotFoundError as error:
        raise WeightsError(f"{path.parent} is no weights folder: {MANIFEST} is missing.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise WeightsError(f"{path} is damaged: {'.'.join(map(str, first['loc']))} {first['msg']}") from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WeightsError(f"{path} is damaged: it is not the JSON of a weights folder.") from error
