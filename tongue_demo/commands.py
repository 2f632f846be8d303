"""What each command does with its parsed arguments."""

import logging
from argparse import Namespace
from pathlib import Path

from tongue_demo.errors import DataError

log = logging.getLogger(__name__)


def serve(options: Namespace) -> None:
    from tongue_demo.ui import server

    server.serve(options.weights, options.examples, options.landmarks, options.host, options.port)


def analyze(options: Namespace) -> int:
    from tongue_demo import bulk
    from tongue_demo.analyzer import Analyzer
    from tongue_demo.terminal import print_result

    single = len(options.photos) == 1 and not options.photos[0].is_dir()
    out = options.out or (None if single and not (options.jsonl or options.extras) else Path("results"))
    photos = bulk.collect_photos(options.photos, out)
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=options.device)
    if out:
        bulk.claim_output(out, options.extras, options.overwrite)
    done = refused = 0
    try:
        for outcome in bulk.analyze_photos(analyzer, photos, out, options.extras, options.jsonl, options.language):
            done, refused = done + 1, refused + bool(outcome.error)
            if single and outcome.result:
                print_result(outcome.result, options.language)
            elif single:
                log.error("%s", outcome.error)
    finally:
        if out:
            log.info(
                "%d of %d photos are in %s, %d of them with an error.", done, len(photos), out / bulk.TABLE, refused
            )
    return 1 if refused else 0


def train(options: Namespace) -> None:
    from tongue_demo.analyzer import Analyzer
    from tongue_demo.training import corpus
    from tongue_demo.training.evaluate import evaluate, record
    from tongue_demo.training.folders import read_dataset
    from tongue_demo.training.train import Plan, Trainer
    from tongue_demo.weights import open_weights

    data = read_dataset(options.data, options.labelled_by)
    systems = options.systems or (["light-unet", "resnet34"] if data.name == corpus.NAME else ["fine-tune"])
    plan = Plan(systems, options.features, options.teacher, options.steps, options.batch, options.size, options.seed)
    log.info("Training %s on %d photos.", " and ".join(systems), len(data.split("train")))
    weights = Trainer(plan, data, open_weights(options.weights), options.out, options.device).train()
    log.info("Saved. Use them with --weights %s", options.out)
    if data.split("test"):
        record(weights, evaluate(Analyzer(weights, device=options.device), data, steadiness=False))
        log.info("Their test scores are in the card in that folder.")


def evaluate(options: Namespace) -> None:
    from tongue_demo.analyzer import Analyzer
    from tongue_demo.figures import summary
    from tongue_demo.training import evaluate as evaluation
    from tongue_demo.training.folders import read_dataset

    whole_test = (
        options.split == "test" and options.segmenter == "network" and not (options.sources or options.per_source)
    )
    if options.record and not (whole_test and options.weights and Path(options.weights).is_dir()):
        raise DataError(
            "--record needs --weights FOLDER, and scores the whole test split with that folder's segmenter."
        )
    if options.out and not options.overwrite and any((options.out / name).exists() for name in evaluation.FILES):
        raise DataError(f"{options.out} already holds an evaluation. Choose another --out, or add --overwrite.")
    data = read_dataset(options.data, options.labelled_by)
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=options.device)
    figures = evaluation.evaluate(
        analyzer,
        data,
        options.split,
        sources=options.sources,
        per_source=options.per_source,
        segmenter=options.segmenter,
        steadiness=not options.quick,
    )
    print(summary(figures, "##"))
    if options.out:
        evaluation.write_figures(figures, options.out)
    if options.record:
        evaluation.record(analyzer.weights, figures)


def publish(options: Namespace) -> None:
    from tongue_demo import publish as hub
    from tongue_demo.weights import open_weights

    space = options.repository if options.space == "" else options.space
    pinned = hub.publish(open_weights(options.weights), options.repository, space, options.private)
    print(
        f"Published. Use them with --weights {pinned}"
        + (f"\nThe Space {space} is pinned to that revision." if space else "")
    )
