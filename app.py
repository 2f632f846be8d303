"""The Space's entry point: `tongue-demo serve`."""

import sys

from tongue_demo.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["serve", *sys.argv[1:]]))
