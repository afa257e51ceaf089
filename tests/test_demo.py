"""The sample day that `./run demo` tracks."""

import csv

from PIL import ExifTags, Image

from sample.portraits import HOPPER
from sample.scenes import Event, Visit, compose
from sample.settings import cafe


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_scene_depends_on_its_seed_alone(tmp_path):
    events = [Event(cafe, 2, [Visit(HOPPER, tilted=(1,))])]
    first, again, other = (compose(tmp_path / name, events, seed) for name, seed in (("a", 1), ("b", 1), ("c", 2)))
    assert contents(first) == contents(again) != contents(other)


def test_the_photos_carry_their_times(chat):
    exifs = [Image.open(photo).getexif().get_ifd(ExifTags.IFD.Exif) for photo in sorted(chat.glob("*.jpg"))[:2]]
    assert [exif[ExifTags.Base.DateTimeOriginal] for exif in exifs] == ["2024:05:06 09:00:00", "2024:05:06 09:00:30"]


def test_the_sample_day_comes_out_as_it_was_composed(egotrack, sample_day, tmp_path):
    study = tmp_path / "study"
    assert str(study / "report.html") in egotrack("track", sample_day, "-o", study).stdout

    scores = egotrack.json("eval", study, "--truth", sample_day)["all"]
    assert scores["tracks"]["ids"] == scores["tracks"]["true_ids"] == 2
    assert scores["tracks"]["mota"] > 0.9 and scores["tracks"]["idf1"] > 0.9
    assert scores["events"]["f"] == 1
    assert egotrack.json("eval", study / "events.csv", "--truth", sample_day)["all"]["events"] == scores["events"]


def test_ebot_fills_in_a_face_of_the_sample_day_that_the_detector_misses(egotrack, sample_day, tmp_path):
    egotrack("track", sample_day, "-o", tmp_path / "study", "--method", "ebot")

    sightings = csv.DictReader((tmp_path / "study" / "sightings.csv").read_text(encoding="utf-8-sig").splitlines())
    assert any(sighting["found"] == "filled" for sighting in sightings)
    tracks = egotrack.json("eval", tmp_path / "study", "--truth", sample_day)["all"]["tracks"]
    assert tracks["recall"] > 0.95 and tracks["precision"] > 0.95
