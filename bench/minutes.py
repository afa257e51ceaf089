"""Compare a study's minutes per person with the truth.

    python -m bench.minutes STUDY FOLDER...

The folders are the study's recordings, each with gt.txt and photos whose names end in HHMMSS. With presence.csv, that
gives everyone's true time. Otherwise the people scored are the generated week's regulars (an id above 100, in more than
one event of events.csv), and their true time runs from first to last face within each event.

Each true person is paired with at most one person of the study, by shared sightings, so splitting a person costs time.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

from scipy.optimize import linear_sum_assignment

from bench.boxes import iou
from bench.running import print_table

LONGEST_INTERVAL_S = 150  # Beyond it is a pause. All these streams have a photo every 30 s.
BOX = ("left", "top", "width", "height")


def table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def face_sightings(study: Path) -> list[dict[str, str]]:
    return [row for row in table(study / "sightings.csv") if row["left"] != "NA"]


class Truth:
    """One folder's labels. Photos are numbered from 0, in the order of their names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.photos = sorted(photo.name for photo in folder.glob("*.jpg"))
        times = [int(name[-10:-8]) * 3600 + int(name[-8:-6]) * 60 + int(name[-6:-4]) for name in self.photos]
        self.lengths_s = [b - a if b - a <= LONGEST_INTERVAL_S else 30 for a, b in pairwise(times)] + [30]
        self.faces: dict[int, dict[int, list[float]]] = defaultdict(dict)  # By photo and id.
        for line in (folder / "gt.txt").read_text().splitlines():
            frame, who, left, top, width, height, counts = map(float, line.split(",")[:7])
            if counts:
                self.faces[int(frame) - 1][int(who)] = [left - 1, top - 1, width, height]

    def span(self, row: dict[str, str]) -> range:
        return range(self.photos.index(row["first_photo"]), self.photos.index(row["last_photo"]) + 1)

    def stretches(self) -> list[tuple[int, range]]:
        if (self.folder / "presence.csv").exists():
            return [(int(row["id"]), self.span(row)) for row in table(self.folder / "presence.csv")]
        seen = defaultdict(list)
        for event in map(self.span, table(self.folder / "events.csv")):
            for photo in event:
                for who in self.faces[photo]:
                    seen[who, event].append(photo)
        return [(who, range(photos[0], photos[-1] + 1)) for (who, _), photos in seen.items()]


def true_minutes(truths: Sequence[Truth]) -> dict[int, float]:
    minutes = defaultdict(list)
    for truth in truths:
        for who, photos in truth.stretches():
            minutes[who].append(sum(truth.lengths_s[photo] for photo in photos) / 60)
    everyone = (truths[0].folder / "presence.csv").exists()
    return {who: sum(parts) for who, parts in sorted(minutes.items()) if everyone or (who > 100 and len(parts) > 1)}


def pair_people(study: Path, truths: Sequence[Truth]) -> dict[int, str]:
    by_name = {truth.folder.name: truth for truth in truths}
    shared: Counter[tuple[int, str]] = Counter()
    for row in face_sightings(study):
        truth, box = by_name[row["recording"]], [float(row[side]) for side in BOX]
        for who, face in truth.faces[truth.photos.index(row["photo"])].items():
            shared[who, row["person"]] += iou(box, face) >= 0.5
    ids, persons = sorted({who for who, _ in shared}), sorted({person for _, person in shared})
    if not ids:
        return {}
    pairs = linear_sum_assignment([[shared[who, person] for person in persons] for who in ids], maximize=True)
    return {ids[i]: persons[j] for i, j in zip(*pairs, strict=True) if shared[ids[i], persons[j]]}


def count_photos(
    who: int, person: str | None, sightings: Sequence[dict[str, str]], truths: Sequence[Truth]
) -> list[int]:
    """Those of their true time, those of them with a face or a body alone, and the bodies outside that time."""
    present = {
        (truth.folder.name, truth.photos[photo])
        for truth in truths
        for other, photos in truth.stretches()
        for photo in photos
        if other == who
    }
    theirs = [row for row in sightings if row["person"] == person]
    faces = {(row["recording"], row["photo"]) for row in theirs if row["left"] != "NA"}
    bodies = {(row["recording"], row["photo"]) for row in theirs} - faces
    return [len(present), len(faces & present), len(bodies & present), len(bodies - present)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()

    truths = [Truth(folder.absolute()) for folder in args.folders]
    paired = pair_people(args.study, truths)
    minutes = {row["person"]: float(row["minutes"]) for row in table(args.study / "people.csv")}
    sightings = table(args.study / "sightings.csv")
    errors = []
    rows = []
    for who, true in true_minutes(truths).items():
        found = minutes[paired[who]] if who in paired else 0
        errors.append(found / true - 1)
        counts = count_photos(who, paired.get(who), sightings, truths)
        rows.append([who, paired.get(who, "missed"), f"{true:.1f}", f"{found:.1f}", f"{errors[-1]:+.0%}", *counts])
    photos = ["Photos present", "With a face", "With a body alone", "Bodies outside"]
    print_table(["Id", "Person", "True minutes", "Minutes", "Error", *photos], rows)
    print(f"\nMedian error: {median(map(abs, errors)):.1%}")


if __name__ == "__main__":
    main()
