"""Uploading the weights to a Hub repository, and on request a Space that is pinned to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from importlib.metadata import metadata, requires, version
from pathlib import Path
from typing import cast

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceCard, SpaceHardware, get_token
from huggingface_hub.errors import HfHubHTTPError

from tongue_demo.data.examples import KEYS, PACKAGE, SYNTHETIC, synthetic_examples
from tongue_demo.errors import TongueDemoError
from tongue_demo.weights.card import render_card
from tongue_demo.weights.loading import BUNDLED, MANIFEST, Weights

Files = dict[str, Path | bytes]

SOURCE_SUFFIXES = (".py", ".html", ".css", ".js", ".json", ".md")
# Per kind of repository: a file that shows an earlier publication, and the names that it may have left behind.
OURS = {"model": (MANIFEST, ["*.safetensors"]), "space": ("tongue_demo/__init__.py", ["tongue_demo/*", "examples/*"])}

SPACE_TEXT = """\
Describes how a tongue looks, in the terms of traditional Chinese medicine. It is no diagnosis and no advice.
Most of its training labels are model-labelled; the card of {repository} has the scores, the terms and the limits.
"""
SPACE_APP = """\
import os

from tongue_demo.cli import main

os.environ.setdefault("TONGUE_DEMO_WEIGHTS", {weights!r})
raise SystemExit(main(["serve"]))
"""


def publish(
    weights: Weights, repository: str, space: str | None = None, private: bool = False, hardware: str | None = None
) -> str:
    """Upload, and return the weights' name with its revision. An existing Space keeps its hardware, unless named."""
    if not get_token():
        raise TongueDemoError(
            "Publishing needs a Hugging Face token with write access. Set HF_TOKEN, or run `hf auth login`."
        )
    if space:  # first, since it is the likelier to be refused
        _create(space, "space", private, cast(SpaceHardware | None, hardware))
    _create(repository, "model", private)
    files: Files = {name: weights.folder / name for name in (MANIFEST, *(each.file for each in weights.networks))}
    revision = _upload(repository, "model", files | {"README.md": render_card(weights.manifest).encode()})
    pinned = f"{repository}@{revision}"
    if space:
        _upload(space, "space", _space_files(repository, pinned, weights.manifest.is_complete))
    return pinned


def _create(repository: str, kind: str, private: bool, hardware: SpaceHardware | None = None) -> None:
    is_space = kind == "space"
    with _hub(repository, kind) as hub:
        hub.create_repo(
            repository,
            repo_type=kind,
            private=private,
            exist_ok=True,
            space_sdk="gradio" if is_space else None,
            space_hardware=(hardware or SpaceHardware.ZERO_A10G) if is_space else None,
        )
        if private and not hub.repo_info(repository, repo_type=kind).private:
            raise TongueDemoError(
                f"{repository} exists and is public. Make it private on the Hub, or choose another name."
            )
        if hardware and hub.get_space_runtime(repository).requested_hardware != hardware:
            hub.request_space_hardware(repository, hardware)


def _upload(repository: str, kind: str, files: Files) -> str:
    with _hub(repository, kind) as hub:
        there, (sign, patterns) = hub.list_repo_files(repository, repo_type=kind), OURS[kind]
        ours = {name for name in there if sign in there and any(fnmatch(name, each) for each in patterns)}
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationAdd(name, content) for name, content in files.items()),
            *map(CommitOperationDelete, sorted(ours - set(files))),
        ]
        return hub.create_commit(repository, operations, repo_type=kind, commit_message="Publish with tongue-demo").oid


@contextmanager
def _hub(repository: str, kind: str) -> Iterator[HfApi]:
    try:
        yield HfApi()
    except TongueDemoError:
        raise
    except Exception as error:  # the client's own errors, and those of whichever HTTP library it is built on
        needs_payment = isinstance(error, HfHubHTTPError) and error.response.status_code == 402
        hint = "\nA free account gets only ZeroGPU, which is the default: leave out --hardware." * needs_payment
        raise TongueDemoError(f"Could not publish the {kind} {repository}: {error}{hint}") from error


def _space_files(repository: str, pinned: str, is_complete: bool) -> Files:
    """The installed package and its examples. Nothing comes from the working folder."""
    code = [
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in SOURCE_SUFFIXES and not {BUNDLED, SYNTHETIC} & set(path.parents)
    ]
    code += [] if is_complete else BUNDLED.iterdir()  # which then check the photo and mark its signs
    pictures = [each.path for folder in (".", "guide", "practice") for each in synthetic_examples(folder)]
    requirements = [line for line in requires("tongue-demo") or [] if "extra ==" not in line]
    return {
        **{f"tongue_demo/{path.relative_to(PACKAGE).as_posix()}": path for path in code},
        **{f"examples/{path.relative_to(SYNTHETIC).as_posix()}": path for path in [*pictures, SYNTHETIC / KEYS]},
        "README.md": _space_readme(repository).encode(),
        "app.py": SPACE_APP.format(weights=pinned).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        "packages.txt": b"libdlib-data\n",
    }


def _space_readme(repository: str) -> str:
    """With the front matter of the project's own README, which the installed package carries."""
    settings = SpaceCard(metadata("tongue-demo")["Description"]).data
    settings["sdk_version"], settings["models"] = version("gradio"), [repository]
    return f"---\n{settings.to_yaml()}\n---\n\n{SPACE_TEXT.format(repository=repository)}"
