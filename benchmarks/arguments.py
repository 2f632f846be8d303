"""The benchmarks' command lines."""

import argparse
from pathlib import Path


def data_parser(purpose: str | None, split: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=purpose)
    parser.add_argument("data", type=Path, help="the folder of the public photos")
    if split:
        parser.add_argument("split", nargs="?", choices=("val", "test"), default=split)
    return parser
