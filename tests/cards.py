"""Made cards of the cameras that egotrack knows, and photos with the tags that a test needs."""

import itertools
import json
import random
from datetime import datetime, timedelta

from PIL import ExifTags, Image

NOON = datetime(2024, 6, 1, 12)
# What a Narrative Clip's accelerometer reads when its photo needs this turn.
GRAVITY = {0: [-990, 30, 90], 90: [-70, 1010, -160], 180: [980, 10, 20], 270: [40, -1000, 100]}

_seeds = itertools.count()


def every(seconds, count, start=NOON):
    return [start + timedelta(seconds=seconds * number) for number in range(count)]


def photo(file, taken=None, *, zone=None, make=None, serial=None, orientation=None, xmp=None):
    """A small JPEG, 64x48, unlike every other."""
    exif, tag = Image.Exif(), ExifTags.Base
    exif.update({key: value for key, value in {tag.Make: make, tag.Orientation: orientation}.items() if value})
    details = {tag.DateTimeOriginal: taken and f"{taken:%Y:%m:%d %H:%M:%S}"}
    details |= {tag.OffsetTimeOriginal: zone, tag.BodySerialNumber: serial}
    exif.get_ifd(ExifTags.IFD.Exif).update({key: value for key, value in details.items() if value})
    file.parent.mkdir(parents=True, exist_ok=True)
    pixels = random.Random(next(_seeds)).randbytes(64 * 48)
    Image.frombytes("L", (64, 48), pixels).save(file, "JPEG", exif=exif, xmp=xmp)
    return file


def stream(folder, times, **tags):
    return [photo(folder / f"IMG_{number}.jpg", time, **tags) for number, time in enumerate(times, 1)]


def sensors(file, reading):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"acc_data": {"samples": [reading]}, "trigger": "timer"}))
    return file


def narrative_paths(card, layout, utc):
    """Of a photo and of its sensors."""
    if layout == "storage":
        stem = f"event_{utc:%y%m%d_%H%M%S}_{'5a' * 16}"
        return card / f"{stem}.jpg", card / f"{stem}.meta.json"
    day, stem = card / f"{utc:%Y/%m/%d}", f"{utc:%H%M%S}" if layout == "early" else f"{utc:%Y%m%d_%H%M%S}_000"
    return day / f"{stem}.jpg", day / "Meta" / f"{stem}.json"


def sensecam(card, log, numbers):
    for number in numbers:
        photo(card / "DATA" / "H00" / "M00" / f"{number:08}.JPG", datetime(2020, 1, 1))  # The time of an import.
    (card / "DATA" / "SENSOR.CSV").write_bytes(log.encode() if isinstance(log, str) else log)
    return card
