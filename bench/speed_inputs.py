"""The footage that bench/speed.py times, made anew from a seed that no setting was tuned on."""

import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bench.boxes import Box
from bench.follow import read_sequence
from bench.running import run
from bench.scale import link_repeats


@dataclass(frozen=True)
class Footage:
    path: Path
    frames: int

    def photo_folders(self) -> list[Path]:
        return sorted({photo.parent for photo in self.path.rglob("*.jpg")})

    def first_box(self) -> Box:
        """Of the person who is seen longest, among those in a video's first frame."""
        rows = [list(map(float, line.split(","))) for line in (self.path.parent / "gt.txt").read_text().split()]
        seen = Counter(row[1] for row in rows)
        row = max((row for row in rows if row[0] == 1 and row[7] == 1), key=lambda row: seen[row[1]])
        return [round(value) for value in (max(row[2] - 1, 0), max(row[3] - 1, 0), row[4], row[5])]


@dataclass(frozen=True)
class Inputs:
    """Each is made when it is first asked for, and stays in the folder."""

    shared: Path
    python: Path  # The generators'.
    folder: Path
    seed: int

    def _generate(self, tool: str, place: Path, *arguments: object) -> None:
        if not (place / "gt.txt").exists():
            shutil.rmtree(place, ignore_errors=True)
            run(self.python, "-B", self.shared / "tools" / tool, "--seed", self.seed, *arguments)

    def _photos(self, place: Path) -> Footage:
        return Footage(place, len(list(place.rglob("*.jpg"))))

    def chat(self) -> Footage:
        place = self.folder / "chat"
        self._generate("photo_stream.py", place, place, "--chat=1")
        return self._photos(place)

    def day(self, day: int = 1) -> Footage:
        place = self.folder / "days" / f"day{day}"
        self._generate("photo_stream.py", place, place, f"--day={day}")
        return self._photos(place)

    def days(self) -> Footage:
        return Footage(self.folder / "days", sum(self.day(day).frames for day in (1, 2, 3)))

    def one_photo(self) -> Footage:
        place = self.folder / "one-photo"
        place.mkdir(parents=True, exist_ok=True)
        shutil.copy(min(self.chat().path.glob("*.jpg")), place)
        return self._photos(place)

    def card(self) -> Footage:
        day, place = self.day().path, self.folder / "card"
        if not place.exists():
            link_repeats(day, 30_000, place)
        return self._photos(place)

    def _turns(self, source: str) -> Footage:
        place = self.folder / source
        self._generate("head_turns.py", place, self.shared / "data" / "video" / source, place)
        return Footage(place / "video.mp4", read_sequence(place).length)

    def short_video(self) -> Footage:
        return self._turns("many-tud-campus")

    def long_video(self) -> Footage:
        return self._turns("many-mot16-11")
