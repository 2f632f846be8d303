"""`tongue-demo evaluate`."""

from argparse import Namespace
from pathlib import Path

from tongue_demo.cli.options import Commands, add_command, add_data, add_device, add_landmarks, add_overwrite, positive
from tongue_demo.errors import DataError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, run, "evaluate", "score weights through the whole pipeline")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write Markdown, JSON, the disagreements and plots here (default: only print)",
    )
    parser.add_argument("--split", choices=("train", "val", "test", "all"), default="test")
    parser.add_argument("--sources", nargs="+", metavar="SOURCE", help="score only these")
    parser.add_argument(
        "--per-source", type=positive, metavar="N", help="score a fixed sample of at most N photos per source"
    )
    parser.add_argument("--segmenter", choices=("network", "grabcut"), default="network")
    parser.add_argument(
        "--quick", action="store_true", help="leave out steadiness, which reads each photo twelve times"
    )
    parser.add_argument("--record", action="store_true", help="store the scores in the weights folder and its card")
    add_landmarks(parser)
    add_overwrite(parser)
    add_device(parser)
    add_data(parser)


def run(options: Namespace) -> None:
    from tongue_demo.data.folders import read_dataset
    from tongue_demo.evaluation import evaluate as evaluation
    from tongue_demo.evaluation.report import FILES, PLOTS, write_report
    from tongue_demo.pipeline.analyzer import Analyzer
    from tongue_demo.weights.score_tables import summary

    whole_test = (
        options.split == "test" and options.segmenter == "network" and not (options.sources or options.per_source)
    )
    if options.record and not (whole_test and options.weights and Path(options.weights).is_dir()):
        raise DataError(
            "--record needs --weights FOLDER, and scores the whole test split with that folder's segmenter."
        )
    if options.out and not options.overwrite and any((options.out / name).exists() for name in (*FILES, *PLOTS)):
        raise DataError(f"{options.out} already holds an evaluation. Choose another --out, or add --overwrite.")
    data = read_dataset(options.data, options.labelled_by, dict(options.map))
    analyzer = Analyzer(options.weights, landmarks=options.landmarks, device=options.device, threads=1)
    scores = evaluation.evaluate(
        analyzer,
        data,
        options.split,
        sources=options.sources,
        per_source=options.per_source,
        segmenter=options.segmenter,
        steadiness=not options.quick,
    )
    print(summary(scores, "##"))
    if options.out:
        write_report(scores, options.out)
    if options.record:
        evaluation.record(analyzer.weights, scores)
