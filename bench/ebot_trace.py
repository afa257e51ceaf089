"""Reads results out of eBoT's trace: what each stage of the method would have reported."""

import csv
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bench.boxes import Box, iou
from bench.running import Json


class Row(NamedTuple):
    frame: int
    track: int
    box: Box


def write_mot(rows: Iterator[Row], file: Path) -> Path:
    with file.open("w", newline="") as out:
        csv.writer(out).writerows((frame + 1, track + 1, x + 1, y + 1, w, h) for frame, track, (x, y, w, h) in rows)
    return file


@dataclass
class Tracked:
    """A labelled folder of photos, and its study."""

    photos: Path
    study: Path

    @property
    def trace_file(self) -> Path:
        return self.study.with_suffix(".json")

    @cached_property
    def trace(self) -> Json:
        trace: Json = json.loads(self.trace_file.read_text())
        return trace

    @cached_property
    def bags(self) -> list[Json]:
        """The reliable bags, with their tracklets in place of the indices."""
        return [
            bag | {"tracklets": [event["tracklets"][index] for index in bag["tracklets"]]}
            for event in self.trace["events"]
            for bag in event["bags"]
        ]

    @cached_property
    def truth(self) -> list[Row]:
        """The faces that count."""
        rows = (map(float, line.split(",")) for line in (self.photos / "gt.txt").read_text().splitlines())
        return [Row(int(t) - 1, int(who), (x - 1, y - 1, w, h)) for t, who, x, y, w, h, counts, *_ in rows if counts]

    def in_view(self, bag: Json) -> set[int]:
        """The frames that show the person whom the bag's seeds overlap most."""
        seeds = {vote["frame"]: vote["box"] for vote in bag["prototype"] if vote["seed"]}
        hits = Counter(who for frame, who, box in self.truth if frame in seeds and iou(box, seeds[frame]) >= 0.5)
        return {frame for person, _ in hits.most_common(1) for frame, who, _ in self.truth if who == person}

    def detections(self, least_score: float = 0) -> Iterator[Row]:
        query = "SELECT frames.number, x, y, width, height FROM faces JOIN frames ON frame = id WHERE score >= ?"
        with closing(sqlite3.connect(self.study / "study.db")) as study:
            for number, (frame, *box) in enumerate(study.execute(query, [least_score])):
                yield Row(frame, number, box)

    def seeds(self) -> Iterator[Row]:
        return self.detections(self.trace["constants"]["seed-score"])

    def best_tracklets(self) -> Iterator[Row]:
        """Of each bag's longest tracklets, the most confident."""
        for number, bag in enumerate(self.bags):
            best = max(bag["tracklets"], key=lambda tracklet: (len(tracklet["matches"]), tracklet["confidence"]))
            yield from (Row(match["frame"], number, match["box"]) for match in best["matches"] if match["box"])

    def prototypes(self, *, occluded: bool = False, undetected: bool = True) -> Iterator[Row]:
        for number, bag in enumerate(self.bags):
            for vote in bag["prototype"]:
                if vote["box"] and (occluded or not vote["occluded"]) and (undetected or vote["detection"] is not None):
                    yield Row(vote["frame"], number, vote["box"])
