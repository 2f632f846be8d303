"""`tongue-demo publish`."""

from argparse import Namespace

from tongue_demo.cli.options import Commands, add_command
from tongue_demo.errors import TongueDemoError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, run, "publish", "upload the weights and their card to the Hugging Face Hub")
    parser.add_argument("repository", metavar="OWNER/NAME")
    parser.add_argument(
        "--space",
        nargs="?",
        const="",
        metavar="OWNER/NAME",
        help="also create a Space on them, by default of the same name",
    )
    parser.add_argument(
        "--hardware", help="of the Space, such as cpu-basic (default for a new one: zero-a10g, the only free kind)"
    )
    parser.add_argument("--private", action="store_true")


def run(options: Namespace) -> None:
    from tongue_demo.cli import hub
    from tongue_demo.weights.loading import open_weights

    space = options.repository if options.space == "" else options.space
    if options.hardware and not space:
        raise TongueDemoError("--hardware is that of the Space: add --space.")
    pinned = hub.publish(open_weights(options.weights), options.repository, space, options.private, options.hardware)
    print(
        f"Published. Use them with --weights {pinned}"
        + (f"\nThe Space {space} is pinned to that revision." if space else "")
    )
