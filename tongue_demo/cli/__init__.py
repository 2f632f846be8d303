"""The command line, one file per verb. Each imports what it needs as it runs, so that `--help` answers at once."""

import argparse
import io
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
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a redirected stream its old code page, which may lack Chinese.
        if isinstance(stream, io.TextIOWrapper):
            has_chinese = bool("舌".encode(stream.encoding, "ignore"))
            stream.reconfigure(encoding=stream.encoding if has_chinese else "utf-8", errors="backslashreplace")
    options = parser.parse_args(arguments)
    logging.getLogger("tongue_demo").addHandler(logging.StreamHandler())
    logging.getLogger("tongue_demo").setLevel(logging.INFO)
    try:
        return options.run(options) or 0
    except (TongueDemoError, OSError) as error:
        print(f"tongue-demo: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("tongue-demo: There is too little memory to go on.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
