"""`tongue-demo analyze`."""

import logging
from argparse import Namespace
from functools import partial
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_device, add_landmarks, add_overwrite
from tongue_demo.errors import DataError

log = logging.getLogger(__name__)
EXTRAS = {
    "masks": "the outline at the photo's size",
    "cutouts": "the tongue alone",
    "reports": "a page that needs no other file",
    "figures": "a panel at print size",
    "labelme": "outlines to correct, and to read back with --outlines",
}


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
    for extra, what in EXTRAS.items():
        parser.add_argument(
            f"--{extra}",
            dest="extras",
            action="append_const",
            const=extra,
            default=[],
            help=f"also write {extra}/: {what}",
        )
    parser.add_argument(
        "--outlines",
        type=Path,
        metavar="FOLDER",
        help="read each photo with its mask or labelme file from here, if any",
    )
    parser.add_argument("--segmenter", choices=("network", "grabcut"), default="network")
    parser.add_argument(
        "--route", choices=("auto", "landmarks"), default="auto", help="landmarks: only the region step of Li et al."
    )
    parser.add_argument("--language", choices=("en", "zh"), default="en", help="of the labels, messages and reports")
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
    writes = options.out or options.jsonl or options.extras or not single
    if options.outlines and (options.segmenter, options.route) != ("network", "auto"):
        raise DataError("--outlines takes the place of --segmenter and --route: give one or the other.")
    threads = 1 if len(listing.photos) > 1 else None
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=options.device, threads=threads)
    analyze = partial(analyzer.analyze, segmenter=options.segmenter, route=options.route)
    out = OutputFolder(options.out or Path("results"))
    bulk = BulkRun(analyze, listing, out, options.extras, options.jsonl, options.language, options.outlines)
    incomplete = any(listing.skipped[reason] for reason in LOSSES)
    for outcome in bulk.write(options.overwrite) if writes else (each for each, _ in bulk.outcomes()):
        incomplete |= bool(outcome.error)
        if single and outcome.result:
            print_result(outcome.result, options.language)
        elif single:
            log.error("%s", outcome.error)
    return int(incomplete)
