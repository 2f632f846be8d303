"""Uploading the weights to a Hub repository, and on request a Space that is pinned to them."""

from importlib.metadata import metadata, requires, version
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, SpaceCard, get_token

from tongue_demo.data.examples import PACKAGE, SYNTHETIC
from tongue_demo.errors import TongueDemoError
from tongue_demo.weights.card import render_card
from tongue_demo.weights.loading import BUNDLED, MANIFEST, Weights

SOURCE_SUFFIXES = (".py", ".html", ".css", ".js", ".json", ".md", ".webp")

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


def publish(weights: Weights, repository: str, space: str | None = None, private: bool = False) -> str:
    """Upload, and return the weights' name with its revision."""
    if not get_token():
        raise TongueDemoError(
            "Publishing needs a Hugging Face token with write access. Set HF_TOKEN, or run `hf auth login`."
        )
    files: dict[str, Path | bytes] = {
        name: weights.folder / name for name in (MANIFEST, *(each.file for each in weights.networks))
    }
    files["README.md"] = render_card(weights.manifest).encode()
    pinned = f"{repository}@{_upload(repository, 'model', files, private)}"
    if space:
        _upload(space, "space", _space_files(repository, pinned), private)
    return pinned


def _upload(repository: str, kind: str, files: dict[str, Path | bytes], private: bool) -> str:
    hub = HfApi()
    try:
        hub.create_repo(
            repository, repo_type=kind, private=private, exist_ok=True, space_sdk="gradio" if kind == "space" else None
        )
        if private and not hub.repo_info(repository, repo_type=kind).private:
            raise TongueDemoError(
                f"{repository} exists and is public. Make it private on the Hub, or choose another name."
            )
        operations = [CommitOperationAdd(name, content) for name, content in files.items()]
        return hub.create_commit(repository, operations, repo_type=kind, commit_message="Publish with tongue-demo").oid
    except TongueDemoError:
        raise
    except Exception as error:  # the client's own errors, and those of whichever HTTP library it is built on
        raise TongueDemoError(f"Could not publish the {kind} {repository}: {error}") from error


def _space_files(repository: str, pinned: str) -> dict[str, Path | bytes]:
    """The installed package and its examples. Nothing comes from the working folder."""
    files: dict[str, Path | bytes] = {
        f"tongue_demo/{path.relative_to(PACKAGE).as_posix()}": path
        for path in PACKAGE.rglob("*")
        if path.suffix in SOURCE_SUFFIXES and not {BUNDLED, SYNTHETIC} & set(path.parents)
    }
    requirements = [line for line in requires("tongue-demo") or [] if "extra ==" not in line]
    return files | {
        **{f"examples/{path.name}": path for path in SYNTHETIC.glob("synthetic-*.jpg")},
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
