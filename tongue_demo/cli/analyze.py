"""`tongue-demo analyze`."""

import logging
from argparse import Namespace
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_device, add_landmarks, add_overwrite

log = logging.getLogger(__name__)


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        run,
        "analyze",
        "read photos and folders",
        "Exit status: 0 all read, 1 some photo refused or left out, 2 nothing could be done, 130 Ctrl-C.",
    )
    parser.add_argument("photos", type=Path, nargs="+", metavar="PHOTO_OR_FOLDER")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where results.csv goes (default: ./results; a single photo is only printed)",
    )
    parser.add_argument("--jsonl", action="store_true", help="also write results.jsonl")
    for extra in ("masks", "cutouts", "reports"):
        parser.add_argument(
            f"--{extra}", dest="extras", action="append_const", const=extra, default=[], help=f"also write {extra}/"
        )
    parser.add_argument("--language", choices=("en", "zh"), default="en", help="of messages and reports")
    add_landmarks(parser)
    add_overwrite(parser)
    add_device(parser)


def run(options: Namespace) -> int:
    from tongue_demo.cli.bulk import BulkRun, list_photos
    from tongue_demo.data.output_folder import OutputFolder
    from tongue_demo.data.photo_files import LOSSES
    from tongue_demo.pipeline.analyzer import Analyzer
    from tongue_demo.render.terminal import print_result

    listing = list_photos(options.photos)
    single = len(options.photos) == 1 and listing.photos == options.photos
    out = options.out or (None if single and not (options.jsonl or options.extras) else Path("results"))
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=options.device)
    bulk = BulkRun(analyzer.analyze, listing, options.extras, options.jsonl, options.language)
    incomplete = any(listing.skipped[reason] for reason in LOSSES)
    for outcome in bulk.into(OutputFolder(out), options.overwrite) if out else (each for each, _ in bulk.outcomes()):
        incomplete |= bool(outcome.error)
        if single and outcome.result:
            print_result(outcome.result, options.language)
        elif single:
            log.error("%s", outcome.error)
    return int(incomplete)
