"""`tongue-demo train`."""

import logging
from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_data, add_device, positive
from tongue_demo.features import FEATURES
from tongue_demo.networks.systems import CLASSIFIER_SYSTEMS, MARKER_SYSTEMS, SEGMENTER_SYSTEMS, TEACHERS

log = logging.getLogger(__name__)
SYSTEMS = SEGMENTER_SYSTEMS | CLASSIFIER_SYSTEMS | MARKER_SYSTEMS


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        run,
        "train",
        "train networks into a new weights folder",
        "systems:\n" + "\n".join(f"  {name:19}{what}" for name, what in SYSTEMS.items()),
    )
    parser.add_argument(
        "systems",
        type=_system,
        nargs="*",
        metavar="SYSTEM",
        help="default: fine-tune; on the public photos, light-unet resnet34 marker",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="the new folder; an interrupted run resumes there"
    )
    parser.add_argument(
        "--features", nargs="+", choices=FEATURES, metavar="FEATURE", help="default: all that have labels"
    )
    parser.add_argument("--teacher", choices=TEACHERS, help="train this first and distil it into the classifier")
    parser.add_argument(
        "--hold-out",
        nargs="+",
        default=[],
        metavar="SOURCE",
        help="calibrate on these sources instead of training on them",
    )
    parser.add_argument("--steps", type=positive)
    parser.add_argument("--batch", type=positive)
    parser.add_argument("--size", type=_size, help="of the network's input, in pixels")
    parser.add_argument("--seed", type=int, default=0)
    add_device(parser)
    add_data(parser)


def run(options: Namespace) -> None:
    from tongue_demo.data import corpus
    from tongue_demo.data.folders import read_dataset
    from tongue_demo.evaluation.evaluate import evaluate, record
    from tongue_demo.pipeline.analyzer import Analyzer
    from tongue_demo.training.plan import Plan
    from tongue_demo.training.trainer import Trainer
    from tongue_demo.weights.loading import open_weights

    data = read_dataset(options.data, options.labelled_by, dict(options.map)).holding_out(options.hold_out)
    systems = options.systems or (["light-unet", "resnet34", "marker"] if data.name == corpus.NAME else ["fine-tune"])
    plan = Plan(systems, options.features, options.teacher, options.steps, options.batch, options.size, options.seed)
    log.info("Training %s on %d photos.", " and ".join(systems), len(data.split("train")))
    weights = Trainer(plan, data, open_weights(options.weights), options.out, options.device).train()
    log.info("Saved. Use them with --weights %s", options.out)
    if data.split("test"):
        record(weights, evaluate(Analyzer(weights, device=options.device, threads=1), data, steadiness=False))
        log.info("Their test scores are in the card in that folder.")


def _size(value: str) -> int:
    if positive(value) % 32 or int(value) < 64:
        raise ArgumentTypeError(f"{value} is not a multiple of 32 from 64 up")
    return int(value)


def _system(value: str) -> str:
    if value not in SYSTEMS:
        raise ArgumentTypeError(f"{value} is none of {', '.join(SYSTEMS)}")
    return value
