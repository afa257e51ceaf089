"""Studies whose every sighting is known, for the tests of what leaves a study."""

import subprocess
from datetime import datetime

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, RIGHT, Event, Visit, compose
from sample.settings import cafe, park

AWKWARD_NAME = "=Zoë <b>&amp; \"写真\" 100%d, 'x': y"


def track_talk(egotrack, folder):
    """12 photos from 09:00, 30 s apart. Person 1 is in the first 8 but for photos 4 and 5, and 2 in the last 6."""
    visits = [Visit(COLLINS, LEFT, away=(3, 4, 8, 9, 10, 11)), Visit(HOPPER, RIGHT, away=range(6))]
    egotrack("track", compose(folder / "talk", [Event(cafe, 12, visits)]), "-o", folder / "study")
    return folder / "study"


def track_night(egotrack, folder):
    """Three recordings in the zone +02:00: two that overlap around midnight, and one of nobody after a gap."""
    visits = [Visit(COLLINS, LEFT, away=(3, 4)), Visit(HOPPER, RIGHT, away=range(5))]
    first = compose(folder / "first", [Event(cafe, 10, visits)], start=datetime(2024, 5, 6, 23, 57, 10))
    second = compose(folder / "second", [Event(cafe, 4, [Visit(COLLINS)])], 2, datetime(2024, 5, 7, 0, 1, 25))
    later = compose(folder / "later", [Event(park, 6)], start=datetime(2024, 5, 7, 0, 10))
    egotrack("exclude", folder / "study", "--from", "2024-05-07 00:11", "--to", "00:11")
    egotrack("track", first, second, later, "-o", folder / "study", "--zone", "+02:00")
    return folder / "study"


def film(file, visits_by_second, start="2024-05-06T09:00:00Z"):
    """A video of 5 frames a second, as a GoPro writes it."""
    stills = file.parent.parent / f"{file.stem} stills"
    compose(stills, [Event(cafe, 1, visits) for visits in visits_by_second])
    file.parent.mkdir(exist_ok=True)
    photos = b"".join(photo.read_bytes() * 5 for photo in sorted(stills.glob("*.jpg")))
    source = ["-f", "image2pipe", "-framerate", "5", "-i", "-", "-c:v", "mpeg4", "-q:v", "3"]
    tags = ["-metadata", f"creation_time={start}", "-metadata:s:v", "handler_name=GoPro AVC"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *tags, f"file:{file}"], input=photos, check=True)
    return file


def track_chapters(egotrack, folder):
    """Two chapters of 2 s each. One person is in the first one's last second and the second one's first."""
    card = folder / "Día 1 50%"
    film(card / "GH010007.MP4", [[], [Visit(HOPPER)]])
    film(card / "GH020007.MP4", [[Visit(HOPPER)], []])
    egotrack("track", card, "-o", folder / "study")
    egotrack("people", folder / "study", "name", 1, "--", AWKWARD_NAME)
    return folder / "study"
