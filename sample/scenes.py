"""Composes labelled photo-streams for the demo and the tests. `python -m sample.scenes FOLDER` writes the sample day.

A folder gets photos 30 s apart with EXIF times, gt.txt (MOTChallenge rows) and events.csv. The same events and seed
give the same files.
"""

import argparse
import cmath
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from PIL import ExifTags, Image, ImageDraw, ImageEnhance, ImageFilter

from sample.portraits import COLLINS, HOPPER, Portrait, cut_out
from sample.settings import Setting, cafe, launch_pad, library, park

WIDTH, HEIGHT = 640, 480
INTERVAL = timedelta(seconds=30)
MORNING = datetime(2024, 5, 6, 9)
LEFT, MIDDLE, RIGHT = 0.26, 0.5, 0.76


@dataclass(frozen=True)
class Visit:
    """One person's part in an event. Photos are numbered from 0 within the event."""

    who: Portrait
    seat: float = MIDDLE  # As a share of the photo's width.
    away: Collection[int] = ()
    hidden: Collection[int] = ()  # Behind a book: gt.txt has a row that counts neither way.
    tilted: Collection[int] = ()
    blurred: Collection[int] = ()  # Enough that a detector may miss the face.


@dataclass(frozen=True)
class Event:
    setting: Setting
    photos: int
    visits: Sequence[Visit] = ()


SAMPLE_DAY = (
    Event(cafe, 18, [Visit(COLLINS, away=(0, 1), hidden=(9,), tilted=(6,), blurred=(13,))]),
    Event(park, 14),
    Event(
        library,
        22,
        [
            Visit(HOPPER, LEFT, hidden=(15,), tilted=(4,), blurred=(10,)),
            Visit(COLLINS, RIGHT, away=(*range(6), 12, 13), tilted=(18,)),
        ],
    ),
    Event(launch_pad, 16, [Visit(HOPPER, away=(14, 15), tilted=(9,), blurred=(5,))]),
)


def _placed(picture: Image.Image, anchor: complex, at: complex, zoom: float, degrees: float) -> Image.Image:
    """A photo-sized view of the picture, zoomed and turned about its point `anchor`, which lands on `at`."""
    step = cmath.rect(1 / zoom, math.radians(degrees))
    origin = anchor - step * at
    picture_from_photo = (step.real, -step.imag, origin.real, step.imag, step.real, origin.imag)
    return picture.transform((WIDTH, HEIGHT), Image.Transform.AFFINE, picture_from_photo, Image.Resampling.BICUBIC)


def _hold_up_book(layer: Image.Image, face: complex, side: float) -> None:
    left, top, right, bottom = face.real - 0.8 * side, face.imag - 0.7 * side, face.real + 0.8 * side, face.imag + side
    draw = ImageDraw.Draw(layer)
    draw.rounded_rectangle((left, top, right, bottom), 6, "#1f5f4a")
    draw.rectangle((left + 24, top + 28, right - 24, top + 60), "#efe6cf")


def _add_person(photo: Image.Image, visit: Visit, index: int, sway: complex, random: Random) -> str:
    """Paints the person, and returns their row of gt.txt from the id on."""
    side = random.uniform(98, 114)
    face = complex(visit.seat * WIDTH + random.uniform(-18, 18), random.uniform(0.44, 0.62) * HEIGHT) + sway
    # A tilt swings the body outwards, clear of a neighbour's face.
    degrees = math.copysign(32, visit.seat - MIDDLE) if index in visit.tilted else random.uniform(-7, 7)
    layer = _placed(cut_out(visit.who), complex(*visit.who.face_centre), face, side / visit.who.face_side, degrees)
    if index in visit.blurred:
        layer = layer.filter(ImageFilter.BoxBlur((20, 5)))
    if index in visit.hidden:
        _hold_up_book(layer, face, side)
    photo.paste(layer, mask=layer)

    box = f"{face.real - side / 2 + 1:.1f},{face.imag - side / 2 + 1:.1f},{side:.1f},{side:.1f}"
    return f"{visit.who.number},{box},{'0,8,0' if index in visit.hidden else '1,1,1'}"


def _take_photo(event: Event, index: int, random: Random) -> tuple[Image.Image, list[str]]:
    place = event.setting()
    sway = complex(random.uniform(-40, 40), random.uniform(-25, 25))
    centre = complex(WIDTH, HEIGHT) / 2
    photo = _placed(place, complex(*place.size) / 2, centre + sway, random.uniform(0.95, 1.1), random.uniform(-5, 5))
    rows = [_add_person(photo, visit, index, sway, random) for visit in event.visits if index not in visit.away]
    return ImageEnhance.Brightness(photo).enhance(random.uniform(0.85, 1.1)), rows


def _save(photo: Image.Image, folder: Path, time: datetime) -> str:
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{time:%Y:%m:%d %H:%M:%S}"
    name = f"{time:%Y%m%d_%H%M%S}.jpg"
    photo.save(folder / name, quality=88, exif=exif)
    return name


def compose(folder: Path, events: Sequence[Event], seed: int = 1, start: datetime = MORNING) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    random = Random(seed)
    names: list[str] = []
    truth, event_rows = "", "event,first_photo,last_photo\n"
    for number, event in enumerate(events, 1):
        for index in range(event.photos):
            photo, rows = _take_photo(event, index, random)
            names.append(_save(photo, folder, start + len(names) * INTERVAL))
            truth += "".join(f"{len(names)},{row}\n" for row in rows)
        event_rows += f"{number},{names[-event.photos]},{names[-1]}\n"
    (folder / "gt.txt").write_text(truth)
    (folder / "events.csv").write_text(event_rows)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the sample day.")
    parser.add_argument("folder", type=Path)
    compose(parser.parse_args().folder, SAMPLE_DAY)
