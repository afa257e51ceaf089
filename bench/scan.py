"""Measure `egotrack scan` on folders of 10,000 and 100,000 photos, and print the table in Markdown.

python -m bench.scan [--photos N...]

The photos are small, and each has its own bytes. A scan reads only their headers, so their size does not matter.
"""

import argparse
import io
import json
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from PIL import ExifTags, Image

from bench.running import egotrack, print_table

START = datetime(2025, 1, 1)


def jpeg(with_exif: bool) -> bytes:
    exif = Image.Exif()
    if with_exif:
        exif[ExifTags.Base.Make] = "Camera"
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{START:%Y:%m:%d %H:%M:%S}"
    file = io.BytesIO()
    Image.new("RGB", (320, 240)).save(file, "JPEG", exif=exif)
    return file.getvalue()


TAGGED, PLAIN = jpeg(with_exif=True), jpeg(with_exif=False)


def with_exif(folder: Path, number: int, time: datetime) -> None:
    dated = TAGGED.replace(f"{START:%Y:%m:%d %H:%M:%S}".encode(), f"{time:%Y:%m:%d %H:%M:%S}".encode())
    (folder / f"IMG_{number}.jpg").write_bytes(dated)


def half_copies(folder: Path, number: int, time: datetime) -> None:
    (folder / str(number % 2)).mkdir(exist_ok=True)
    with_exif(folder / str(number % 2), number // 2, START + timedelta(seconds=number // 2 * 30))


def without_times(folder: Path, number: int, time: datetime) -> None:
    (folder / f"frame{number}.jpg").write_bytes(PLAIN + b"%8d" % number)


def narrative_clip(folder: Path, number: int, time: datetime) -> None:
    stem = f"event_{time:%y%m%d_%H%M%S}_{'5a' * 16}"
    (folder / f"{stem}.jpg").write_bytes(PLAIN + b"%8d" % number)
    (folder / f"{stem}.meta.json").write_text(json.dumps({"acc_data": {"samples": [[-70, 1010, -160]]}}))


LAYOUTS: dict[str, Callable[[Path, int, datetime], None]] = {
    "EXIF times": with_exif,
    "Half of them copies": half_copies,
    "No times, all of one size": without_times,
    "Narrative Clip, with a JSON file each": narrative_clip,
}


def measure(layout: str, photos: int) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(photos):
            LAYOUTS[layout](Path(folder), number, START + timedelta(seconds=30 * number))
        plain, listed = egotrack("scan", folder), egotrack("scan", folder, "--json")
    assert sum(file["role"] == "photo" for file in json.loads(listed.output)["files"]) == photos
    return [layout, photos, plain.wall_s, plain.cpu_s, round(plain.peak_mb), listed.wall_s, listed.cpu_s]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--photos", nargs="+", type=int, default=[10_000, 100_000])
    counts = parser.parse_args().photos
    heading = ["Folder", "Photos", "Wall s", "CPU s", "Peak MB", "With --json, wall s", "CPU s"]
    print_table(heading, [measure(layout, photos) for layout in LAYOUTS for photos in counts])
