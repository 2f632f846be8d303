"""The options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

Commands = Any  # what `add_subparsers` returns, whose type argparse keeps private


def add_command(
    commands: Commands, run: Callable[[argparse.Namespace], int | None], name: str, purpose: str, epilog: str = ""
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name, help=purpose, description=purpose, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "--weights", help="a folder or OWNER/REPO[@REVISION] (default: $TONGUE_DEMO_WEIGHTS, else the bundled ones)"
    )
    return parser


def add_landmarks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--landmarks", metavar="FILE", help="dlib's 68-point file, or none (default: Debian's, if installed)"
    )


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output in --out")


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="such as cpu or cuda (default: cuda if there is one)")


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", required=True, help="photos with a label sheet; see docs/studies.md"
    )
    add_map(parser)
    parser.add_argument(
        "--labelled-by", choices=("people", "model"), default="unstated", help="who made your sheet's labels"
    )


def add_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        type=_pair,
        action="append",
        default=[],
        metavar="YOURS=OURS",
        help="what a header or term of your sheet means: 编号=person, 暗红=red, 少苔=ignore; may be repeated",
    )


def _pair(value: str) -> tuple[str, str]:
    yours, equals, ours = value.replace("＝", "=").rpartition("=")
    if not (yours and equals):
        raise argparse.ArgumentTypeError(f"{value} is not of the form YOURS=OURS")
    return yours, ours


def positive(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"{value} is not a positive whole number")
    return int(value)
