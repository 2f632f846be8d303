"""The command line, one file per verb. Each imports what it needs as it runs, so that `--help` answers at once."""

import argparse
import logging
import sys
from collections.abc import Sequence

from tongue_demo.cli import analyze, evaluate, publish, serve, train
from tongue_demo.errors import TongueDemoError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "tongue-demo", description="Describe how a tongue looks in a photo. This is no diagnosis."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for verb in (serve, analyze, train, evaluate, publish):
        verb.add_parser(commands)
    options = parser.parse_args(arguments)
    logging.getLogger("tongue_demo").addHandler(logging.StreamHandler())
    logging.getLogger("tongue_demo").setLevel(logging.INFO)
    try:
        return options.run(options) or 0
    except (TongueDemoError, OSError) as error:
        print(f"tongue-demo: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
