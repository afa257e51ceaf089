"""Measure `egotrack track --method ebot`, and print the tables of docs/results/ebot.md.

    python -m bench.ebot accuracy FOLDER... [--plots DIR]   labelled folders of photos, one study each, pooled
    python -m bench.ebot length CHAT                        one chat, repeated to 25, 250 and 2,500 photos

Arguments after these go to `egotrack track`, such as `--colour-gate 0`.
"""

import argparse
import csv
import itertools
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

from bench.ebot_plots import plot_confidence_by_presence, plot_confidence_in_time
from bench.ebot_trace import Row, Tracked, write_mot
from bench.running import Json, Run, egotrack, evaluate, print_table

TIME_HEADING = ["Photos", "CPU, s", "CPU, ms a photo", "Wall, s", "Peak memory, MB"]


def track(photos: Path, study: Path, *options: object) -> Run:
    return egotrack("track", photos, "-o", study, "--method", "ebot", "--threads", 2, *options)


def time_cells(runs: Sequence[Run], photos: int) -> list[object]:
    cpu_s, wall_s = sum(run.cpu_s for run in runs), sum(run.wall_s for run in runs)
    return [photos, f"{cpu_s:.1f}", round(1000 * cpu_s / photos), f"{wall_s:.1f}", round(max(r.peak_mb for r in runs))]


def print_accuracy(tracked: Sequence[Tracked]) -> None:
    truths = [one.photos for one in tracked]

    def score(rows: Callable[[Tracked], Iterator[Row]]) -> Json:
        return evaluate([write_mot(rows(one), one.study.with_suffix(".txt")) for one in tracked], truths)

    whole = evaluate([one.study for one in tracked], truths)
    stages = {
        "One tracklet": score(Tracked.best_tracklets),
        "Prototype": score(lambda one: one.prototypes(occluded=True)),
        "Prototype, occlusions excluded": whole,
    }
    standard = ["mota", "idf1", "hota", "motp", "recall", "precision", "switches", "ids", "true_ids"]
    paper = ["mota", "motp", "fp_rate", "fn_rate", "ids_rate"]
    for group, keys in (("tracks", standard), ("paper", paper)):
        print_table([group, *keys], [[name, *(scores[group][key] for key in keys)] for name, scores in stages.items()])

    sources = {
        "Detector, at the seed score": score(Tracked.seeds),
        "Detector, at its weakest score": score(Tracked.detections),
        "eBoT, less the faces from dense search alone": score(lambda one: one.prototypes(undetected=False)),
        "eBoT": whole,
    }
    keys = ["recall", "precision", "tp", "fp"]
    print_table(["", *keys], [[name, *(scores["tracks"][key] for key in keys)] for name, scores in sources.items()])

    bags = [bag for one in tracked for bag in one.bags]
    tracklets = [tracklet for bag in bags for tracklet in bag["tracklets"]]
    kinds = {"Tracklets": tracklets, "Prototypes": bags}
    rows = [[name, len(some), mean(one["confidence"] for one in some)] for name, some in kinds.items()]
    print_table(["", "Count", "Mean confidence"], rows)


def accuracy(folders: Sequence[Path], plots: Path | None, options: Sequence[str], scratch: Path) -> None:
    tracked = [Tracked(folder, scratch / str(number)) for number, folder in enumerate(folders)]
    runs = [track(one.photos, one.study, "--trace", one.trace_file, *options) for one in tracked]
    print_table(TIME_HEADING, [time_cells(runs, sum(len(one.trace["photos"]) for one in tracked))])
    print_accuracy(tracked)
    if plots:
        plot_confidence_by_presence(tracked, plots / "ebot-confidence.svg")
        pair = min(tracked, key=lambda one: abs(len(one.bags) - 2))  # The paper shows two people.
        plot_confidence_in_time(pair, plots / "ebot-confidence-in-time.svg")


def repeat(chat: Path, photos: int, folder: Path) -> Path:
    """The chat's photos over and over, 30 s apart, and their labels."""
    folder.mkdir()
    files = sorted(chat.glob("*.jpg"))
    labels = [line.split(",") for line in (chat / "gt.txt").read_text().splitlines()]
    with (folder / "gt.txt").open("w", newline="") as truth:
        for frame, (source, file) in zip(range(photos), itertools.cycle(enumerate(files, 1))):
            time = datetime(2025, 1, 1) + timedelta(seconds=30 * frame)
            exif_time = f"{time:%Y:%m:%d %H:%M:%S}".encode()
            jpeg = re.sub(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d", exif_time, file.read_bytes())
            (folder / f"{time:%Y%m%d_%H%M%S}.jpg").write_bytes(jpeg)
            csv.writer(truth).writerows([frame + 1, *row[1:]] for row in labels if int(row[0]) == source)
    return folder


def length(chat: Path, lengths: Sequence[int], options: Sequence[str], scratch: Path) -> None:
    rows = []
    for photos in lengths:
        folder, study = repeat(chat, photos, scratch / f"chat-{photos}"), scratch / f"study-{photos}"
        run = track(folder, study, "--smoothness", 1000, *options)  # So that the photos are one event.
        events = len((study / "events.csv").read_text().splitlines()) - 1
        scores = evaluate([study], [folder])["tracks"]
        rows.append([*time_cells([run], photos), events, scores["ids"], scores["mota"]])
    print_table([*TIME_HEADING, "Events", "Tracks", "MOTA"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("accuracy")
    command.add_argument("folders", type=Path, nargs="+")
    command.add_argument("--plots", type=Path, help="a folder for the confidence plots")
    command = commands.add_parser("length")
    command.add_argument("chat", type=Path)
    command.add_argument("--photos", type=int, nargs="+", default=[25, 250, 2500])
    args, options = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as scratch:
        if args.command == "accuracy":
            accuracy(args.folders, args.plots, options, Path(scratch))
        else:
            length(args.chat, args.photos, options, Path(scratch))


if __name__ == "__main__":
    main()
