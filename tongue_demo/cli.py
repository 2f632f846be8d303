"""The command line's arguments. Each command imports what it needs, so that `--help` answers at once."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from tongue_demo import commands
from tongue_demo.errors import TongueDemoError
from tongue_demo.features import FEATURES
from tongue_demo.systems import CLASSIFIER_SYSTEMS, SEGMENTER_SYSTEMS, TEACHERS

SYSTEMS = SEGMENTER_SYSTEMS | CLASSIFIER_SYSTEMS


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    logging.getLogger("tongue_demo").addHandler(logging.StreamHandler())
    logging.getLogger("tongue_demo").setLevel(logging.INFO)
    try:
        return getattr(commands, options.command)(options) or 0
    except (TongueDemoError, OSError) as error:
        print(f"tongue-demo: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _positive(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"{value} is not a positive whole number")
    return int(value)


def _size(value: str) -> int:
    if _positive(value) % 32 or int(value) < 64:
        raise argparse.ArgumentTypeError(f"{value} is not a multiple of 32 from 64 up")
    return int(value)


def _system(value: str) -> str:
    if value not in SYSTEMS:
        raise argparse.ArgumentTypeError(f"{value} is none of {', '.join(SYSTEMS)}")
    return value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "tongue-demo", description="Describe how a tongue looks in a photo. This is no diagnosis."
    )
    subparsers = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, epilog: str | None = None) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(
            name, help=purpose, description=purpose, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        sub.add_argument(
            "--weights", help="a folder or OWNER/REPO[@REVISION] (default: $TONGUE_DEMO_WEIGHTS, else the bundled ones)"
        )
        return sub

    serve = command("serve", "serve the page")
    serve.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", type=_positive, help="default: $GRADIO_SERVER_PORT, else 7860")
    serve.add_argument(
        "--examples", type=Path, metavar="FOLDER", help="show these photos instead of the synthetic ones"
    )

    analyze = command(
        "analyze",
        "read photos and folders",
        "Exit status: 0 all read, 1 some photo refused, 2 nothing could be done, 130 Ctrl-C.",
    )
    analyze.add_argument("photos", type=Path, nargs="+", metavar="PHOTO_OR_FOLDER")
    analyze.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where results.csv goes (default: ./results; a single photo is only printed)",
    )
    analyze.add_argument("--jsonl", action="store_true", help="also write results.jsonl")
    for extra in ("masks", "cutouts", "reports"):
        analyze.add_argument(
            f"--{extra}", dest="extras", action="append_const", const=extra, default=[], help=f"also write {extra}/"
        )
    analyze.add_argument("--language", choices=("en", "zh"), default="en", help="of messages and reports")

    train = command(
        "train",
        "train networks into a new weights folder",
        "systems:\n" + "\n".join(f"  {name:19}{what}" for name, what in SYSTEMS.items()),
    )
    train.add_argument(
        "systems",
        type=_system,
        nargs="*",
        metavar="SYSTEM",
        help="default: fine-tune; on the public photos, light-unet resnet34",
    )
    train.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="the new folder; an interrupted run resumes there"
    )
    train.add_argument(
        "--features", nargs="+", choices=FEATURES, metavar="FEATURE", help="default: all that have labels"
    )
    train.add_argument("--teacher", choices=TEACHERS, help="train this first and distil it into the classifier")
    train.add_argument("--steps", type=_positive)
    train.add_argument("--batch", type=_positive)
    train.add_argument("--size", type=_size, help="of the network's input, in pixels")
    train.add_argument("--seed", type=int, default=0)

    evaluate = command("evaluate", "score weights through the whole pipeline")
    evaluate.add_argument(
        "--out", type=Path, metavar="DIR", help="write Markdown, JSON and a plot here (default: only print)"
    )
    evaluate.add_argument("--split", choices=("train", "val", "test"), default="test")
    evaluate.add_argument("--sources", nargs="+", metavar="SOURCE", help="score only these")
    evaluate.add_argument(
        "--per-source", type=_positive, metavar="N", help="score a fixed sample of at most N photos per source"
    )
    evaluate.add_argument("--segmenter", choices=("network", "grabcut"), default="network")
    evaluate.add_argument(
        "--quick", action="store_true", help="leave out steadiness, which reads each photo eight times"
    )
    evaluate.add_argument("--record", action="store_true", help="store the scores in the weights folder and its card")

    publish = command("publish", "upload the weights and their card to the Hugging Face Hub")
    publish.add_argument("repository", metavar="OWNER/NAME")
    publish.add_argument(
        "--space",
        nargs="?",
        const="",
        metavar="OWNER/NAME",
        help="also create a Space on them, by default of the same name",
    )
    publish.add_argument("--private", action="store_true")

    for sub in (serve, analyze, evaluate):
        sub.add_argument(
            "--landmarks", metavar="FILE", help="dlib's 68-point file, or none (default: Debian's, if installed)"
        )
    for sub in (analyze, evaluate):
        sub.add_argument("--overwrite", action="store_true", help="replace earlier output in --out")
    for sub in (analyze, train, evaluate):
        sub.add_argument("--device", help="such as cpu or cuda (default: a GPU if there is one)")
    for sub in (train, evaluate):
        sub.add_argument(
            "--data", type=Path, metavar="FOLDER", required=True, help="photos with labels.csv; see docs/training.md"
        )
        sub.add_argument(
            "--labelled-by", choices=("people", "model"), default="unstated", help="who made your table's labels"
        )
    return parser
