"""Measure how `egotrack track` scales with the footage and with threads, and print the tables in Markdown.

python -m bench.scale length DAY [--labelled-faces]   a day without EXIF, repeated to 3,000 and 30,000 photos
python -m bench.scale threads FOLDER...               one study, with one thread and with two
"""

import argparse
import itertools
import tempfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from bench.running import egotrack, print_table


def link_repeats(day: Path, photos: int, folder: Path) -> None:
    """Links to the day's photos over and over, named 30 s apart, with their labels in gt.txt."""
    folder.mkdir()
    files = sorted(day.resolve().glob("*.jpg"))
    for frame, file in zip(range(photos), itertools.cycle(files)):
        (folder / f"{datetime(2025, 1, 1) + timedelta(seconds=30 * frame):%Y%m%d_%H%M%S}.jpg").symlink_to(file)
    labels = [line.split(",", 1) for line in (day / "gt.txt").read_text().splitlines()]
    rows = [(start + int(frame), rest) for start in range(0, photos, len(files)) for frame, rest in labels]
    (folder / "gt.txt").write_text("".join(f"{frame},{rest}\n" for frame, rest in rows if frame <= photos))


def length(day: Path, labelled_faces: bool, scratch: Path) -> None:
    rows = []
    for photos in (3000, 30000):
        folder, study = scratch / f"photos-{photos}", scratch / f"study-{photos}"
        link_repeats(day, photos, folder)
        command = ["track", folder, "-o", study, *(["--detections", folder / "gt.txt"] if labelled_faces else [])]
        first, again = egotrack(*command), egotrack(*command)
        size_mb = (study / "study.db").stat().st_size / 1e6
        rows.append([photos, first.cpu_s, 1000 * first.cpu_s / photos, round(first.peak_mb), size_mb, again.cpu_s])
    print_table(["Photos", "CPU s", "ms a photo", "Peak MB", "study.db MB", "A second run, CPU s"], rows)


def threads(folders: Sequence[Path], scratch: Path) -> None:
    runs = {count: egotrack("track", *folders, "-o", scratch / str(count), "--threads", count) for count in (1, 2)}
    rows = [[count, run.wall_s, run.cpu_s, runs[1].wall_s / run.wall_s] for count, run in runs.items()]
    print_table(["Threads", "Wall s", "CPU s", "Speed-up"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["length", "threads"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--labelled-faces", action="store_true", help="skip the detector, which is most of the time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.measure == "length":
            length(arguments.folders[0], arguments.labelled_faces, Path(scratch))
        else:
            threads(arguments.folders, Path(scratch))
