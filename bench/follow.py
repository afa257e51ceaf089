"""Score and time a learner, or a peer, on labelled videos with one target, as in docs/results/follow.md.

    python -m bench.follow TRACKER OUT SEQUENCE... [--off gate scale steer] [--seed N]

TRACKER is a learner of `egotrack follow`, or a peer: `csrt`, or `vit` with EGOTRACK_MODELS naming a folder of models.
Each SEQUENCE holds video.mp4, seqinfo.ini and gt.txt. OUT gets a MOTChallenge file for each, and a learner's trace.
Needs build/bin/follow_bench. Times are of one thread's CPU, without decoding, and their mean is geometric.
"""

import argparse
import configparser
import csv
import os
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from bench.boxes import Box, iou
from bench.running import PROGRAMS, print_table, run

STRUCK_SHARE_OF_CSRT = 0.44  # The time of STRUCK's authors' program, measured beside CSRT at 320x240.


@dataclass
class Sequence:
    folder: Path
    length: int
    rate: float
    truth: dict[int, Box]  # The frames that are scored as having the target.
    labelled: set[int]  # Also those where it is only partly there, which are not scored.

    @property
    def start(self) -> int:
        return min(self.truth)


@dataclass
class Result:
    boxes: dict[int, Box]
    ms: float


@dataclass
class Score:
    auc: float
    f: float
    found: int
    returns: int
    ghosts: int
    absent: int
    ms: float


def read_sequence(folder: Path) -> Sequence:
    info = configparser.ConfigParser()
    info.read(folder / "seqinfo.ini")
    rows = [[float(cell) for cell in line.split(",")] for line in (folder / "gt.txt").read_text().split()]
    truth: dict[int, Box] = {int(r[0]) - 1: (r[2] - 1, r[3] - 1, r[4], r[5]) for r in rows if r[7] == 1}
    about = info["Sequence"]
    return Sequence(folder, int(about["seqLength"]), float(about["frameRate"]), truth, {int(r[0]) - 1 for r in rows})


def run_learner(sequence: Sequence, learner: str, seed: int, off: list[str], trace: Path) -> Result:
    start, switches = sequence.start, [f"no-{name}" for name in off]
    video = sequence.folder / "video.mp4"
    printed = run(PROGRAMS / "follow_bench", video, start, *sequence.truth[start], learner, seed, *switches).output
    trace.write_text(printed)
    rows = list(csv.DictReader(printed.splitlines()))
    boxes: dict[int, Box] = {
        int(row["frame"]): [float(row[side]) for side in ("left", "top", "width", "height")]
        for row in rows
        if row["state"] != "absent"
    }
    return Result(boxes, fmean(float(row["ms"]) for row in rows))


def run_peer(sequence: Sequence, peer: str, most_frames: int | None) -> Result:
    os.environ["OPENCV_IPP"] = "disabled"
    import cv2

    cv2.setNumThreads(0)
    video = cv2.VideoCapture(str(sequence.folder / "video.mp4"))
    for _ in range(sequence.start):
        video.grab()
    size = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    if peer == "csrt":
        tracker, shown = cv2.TrackerCSRT.create(), (320, 240)
    else:
        parameters = cv2.TrackerVit.Params()
        parameters.net = str(Path(os.environ["EGOTRACK_MODELS"]) / "object_tracking_vittrack_2023sep.onnx")
        tracker, shown = cv2.TrackerVit.create(parameters), size
    scales = [shown[0] / size[0], shown[1] / size[1]] * 2
    first = [round(value * scale) for value, scale in zip(sequence.truth[sequence.start], scales, strict=True)]
    tracker.init(cv2.resize(video.read()[1], shown), first)

    boxes: dict[int, Box] = {}
    spent_s = 0.0
    frames = range(sequence.start + 1, sequence.length)[:most_frames]
    for frame in frames:
        picture = cv2.resize(video.read()[1], shown)
        before = time.process_time()
        present, box = tracker.update(picture)
        spent_s += time.process_time() - before
        if present:
            boxes[frame] = [value / scale for value, scale in zip(box, scales, strict=True)]
    return Result(boxes, 1000 * spent_s / len(frames))


def score(sequence: Sequence, result: Result) -> Score:
    start, *present = sorted(sequence.truth)
    absent = set(range(start, sequence.length)) - sequence.labelled
    overlap = {frame: iou(sequence.truth[frame], result.boxes[frame]) for frame in present if frame in result.boxes}
    ghosts = len(absent & result.boxes.keys())
    returns = [
        now for before, now in zip([start, *present], present, strict=False) if absent.intersection(range(before, now))
    ]
    return Score(
        auc=fmean(overlap.get(frame, 0) > step / 20 for frame in present for step in range(21)),
        f=2 * sum(overlap.values()) / (len(overlap) + ghosts + len(present)),
        found=sum(any(overlap.get(now + wait, 0) > 0.5 for wait in range(round(sequence.rate))) for now in returns),
        returns=len(returns),
        ghosts=ghosts,
        absent=len(absent),
        ms=result.ms,
    )


def table_row(name: str, scores: list[Score]) -> list[object]:
    return [
        name,
        fmean(one.auc for one in scores),
        fmean(one.f for one in scores),
        f"{sum(one.found for one in scores)} of {sum(one.returns for one in scores)}",
        sum(one.ghosts for one in scores) / max(sum(one.absent for one in scores), 1),
        geometric_mean(one.ms for one in scores),
    ]


def write_mot(file: Path, boxes: dict[int, Box]) -> None:
    rows = (
        f"{frame + 1},1,{x + 1:.2f},{y + 1:.2f},{w:.2f},{h:.2f},1,-1,-1,-1\n" for frame, (x, y, w, h) in boxes.items()
    )
    file.write_text("".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracker")
    parser.add_argument("out", type=Path)
    parser.add_argument("sequences", type=Path, nargs="+")
    parser.add_argument("--off", nargs="+", default=[], choices=["gate", "scale", "steer"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time-only", type=int, metavar="FRAMES", help="time a peer on the first frames of each")
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    scores = {}
    for sequence in map(read_sequence, args.sequences):
        name = sequence.folder.name
        if args.tracker in ("csrt", "vit"):
            result = run_peer(sequence, args.tracker, args.time_only)
        else:
            result = run_learner(sequence, args.tracker, args.seed, args.off, args.out / f"{name}.csv")
        write_mot(args.out / f"{name}.txt", result.boxes)
        scores[name] = score(sequence, result)

    rows = [*(table_row(name, [one]) for name, one in scores.items()), table_row("all", list(scores.values()))]
    if args.time_only:
        print_table(["Sequence", "ms a frame"], ([row[0], row[-1]] for row in rows))
    else:
        print_table(["Sequence", "AUC", "F", "Returns found", "Ghosts", "ms a frame"], rows)
    if args.tracker == "csrt":
        ms = STRUCK_SHARE_OF_CSRT * geometric_mean(one.ms for one in scores.values())
        print(f"An estimate for the authors' STRUCK: {ms:.1f} ms a frame")


if __name__ == "__main__":
    main()
