"""`tongue-demo serve`."""

from argparse import Namespace
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_landmarks, positive


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, run, "serve", "serve the page")
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=positive, help="default: $GRADIO_SERVER_PORT, else 7860")
    parser.add_argument(
        "--examples", type=Path, metavar="FOLDER", help="show these photos instead of the synthetic ones"
    )
    add_landmarks(parser)


def run(options: Namespace) -> None:
    from tongue_demo.ui import server

    server.serve(options.weights, options.examples, options.landmarks, options.host, options.port)
