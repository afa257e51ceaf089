"""Measure `egotrack track` on videos, and print the tables of docs/results/crowd.md.

python -m bench.crowd SEQUENCE... [--boxes face] [--threads N] [--peer PYTHON SCRIPT]

A SEQUENCE is a folder with video.mp4 and, if it is labelled, gt.txt. The last row pools the labelled ones. SCRIPT is
the peer, which PYTHON runs on each video too. EGOTRACK_MODELS is the folder of models for both.
"""

import argparse
import configparser
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.running import Run, egotrack, evaluate, print_table, run


@dataclass(frozen=True)
class Measured:
    sequence: Path
    boxes: Path
    ours: Run
    peer_cpu_s: float  # Without its start-up, or 0 if it was not run.

    def frames(self) -> int:
        info = configparser.ConfigParser()
        info.read(self.sequence / "seqinfo.ini")
        return int(info["Sequence"]["seqLength"])

    def persons(self) -> int:
        return len({line.split(",")[1] for line in self.boxes.read_text().splitlines()})


def measure(sequence: Path, scratch: Path, options: argparse.Namespace) -> Measured:
    video = sequence / "video.mp4"
    ours = egotrack("track", video, "-o", scratch / "study", "--threads", options.threads)
    egotrack("export", scratch / "study", "--to", "mot", "--boxes", options.boxes, "-o", scratch / "mot")
    peer_cpu_s = 0.0
    if options.peer:
        peer = run(*options.peer, os.environ["EGOTRACK_MODELS"], scratch / "peer.txt", video)
        peer_cpu_s = float(peer.output.split()[-1])
    return Measured(sequence, scratch / "mot" / "video.txt", ours, peer_cpu_s)


def row(name: str, group: list[Measured]) -> list[object]:
    truths = [one.sequence / "gt.txt" for one in group]
    scores = evaluate([one.boxes for one in group], truths)["tracks"] if truths[0].exists() else {}
    cpu_s, peer_cpu_s = sum(one.ours.cpu_s for one in group), sum(one.peer_cpu_s for one in group)
    return [
        name,
        scores.get("idf1", ""),
        scores.get("hota", ""),
        sum(one.persons() for one in group),
        f"{1000 * cpu_s / sum(one.frames() for one in group):.1f}",
        cpu_s / peer_cpu_s if peer_cpu_s else "",
        f"{sum(one.ours.wall_s for one in group):.1f}",
        round(max(one.ours.peak_mb for one in group)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sequences", type=Path, nargs="+")
    parser.add_argument("--boxes", choices=["body", "face"], default="body")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--peer", nargs=2, metavar=("PYTHON", "SCRIPT"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = [measure(one, Path(tempfile.mkdtemp(dir=scratch)), options) for one in options.sequences]
        rows = [row(one.sequence.name, [one]) for one in results]
        if labelled := [one for one in results if (one.sequence / "gt.txt").exists()]:
            rows.append(row("Pooled", labelled))
    heading = ["Sequence", "IDF1", "HOTA", "Persons", "CPU ms a frame", "Of the peer's CPU", "Wall s", "Peak MB"]
    print_table(heading, rows)


if __name__ == "__main__":
    main()
