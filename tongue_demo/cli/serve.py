"""`tongue-demo serve`."""

from argparse import Namespace
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_device, add_landmarks, add_map, positive


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, run, "serve", "serve the page")
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=positive, help="default: $GRADIO_SERVER_PORT, else 7860")
    parser.add_argument(
        "--examples",
        type=Path,
        metavar="FOLDER",
        help="show these photos, with any label sheet, instead of the synthetic ones",
    )
    add_map(parser)
    add_landmarks(parser)
    add_device(parser)


def run(options: Namespace) -> None:
    from tongue_demo.pipeline.analyzer import Analyzer
    from tongue_demo.ui import server, zero_gpu

    device = options.device or ("cpu" if zero_gpu.is_zero_gpu() else None)  # its CUDA is only emulated
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=device)
    server.serve(analyzer, options.examples, dict(options.map), options.host, options.port)
