"""Footage from a camera that was worn upside down or on its side."""

import shutil

import numpy as np
import pytest
from PIL import Image

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, RIGHT, Event, Visit, compose
from sample.settings import cafe, library
from tests.test_redact import frames, masked, pixels
from tests.test_track import sql, work
from tests.test_track_video import encode, rows, seen


def turned_copy(scene, folder, degrees, numbers=slice(None)):
    """With some photos turned anticlockwise, so that `degrees` clockwise makes them upright."""
    for photo in sorted(shutil.copytree(scene, folder).glob("*.jpg"))[numbers]:
        upright = Image.open(photo)
        upright.rotate(degrees, expand=True).save(photo, exif=upright.getexif(), quality=95)
    return folder


def boxes(study):
    return np.array(sorted([float(row[key]) for key in ("frame", "left", "top")] for row in rows(study, "sightings")))


def turns(study):
    return [turn for [turn] in sql(study, "SELECT turn FROM frames ORDER BY recording, number")]


@pytest.fixture(scope="module")
def clip(chat, tmp_path_factory):
    still = ("-loop", 1, "-r", 5, "-i", min(chat.glob("*.jpg")))
    return encode(*still, "-frames:v", 14, tmp_path_factory.mktemp("clip") / "a.mp4")


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_photos_give_what_upright_ones_do(egotrack, chat, chat_study, tmp_path, degrees):
    summary = egotrack.json("track", turned_copy(chat, tmp_path / "chat", degrees), "-o", tmp_path / "study")
    assert turns(tmp_path / "study") == [degrees] * 8
    assert boxes(tmp_path / "study") == pytest.approx(boxes(chat_study), abs=8)
    assert any("turned upright in 8 photos of 8" in notice for notice in summary["notices"])


def test_part_of_a_day_is_turned_and_stays_so_until_the_user_says_otherwise(egotrack, tmp_path):
    events = [Event(cafe, 2, [Visit(COLLINS, LEFT)]), Event(library, 7, [Visit(HOPPER, RIGHT)])]
    scene = compose(tmp_path / "scene", [*events, events[0]])
    day = turned_copy(scene, tmp_path / "day", 180, slice(2, 9))
    study, expected = tmp_path / "study", [0] * 2 + [180] * 7 + [0] * 2
    egotrack("track", day, "-o", study)
    egotrack("track", scene, "-o", tmp_path / "upright")
    assert turns(study) == expected and seen(study) == seen(tmp_path / "upright")
    assert len(boxes(study)) == 11 and boxes(study) == pytest.approx(boxes(tmp_path / "upright"), abs=8)

    again = egotrack.json("track", day.rename(tmp_path / "moved"), "-o", study)
    assert work(again) == {"day": (0, False)} and "turned upright" in str(again["notices"])

    # As a run leaves it that is killed once it has found the turn.
    before = rows(study, "sightings")
    sql(study, "DELETE FROM observations WHERE frame IN (SELECT id FROM frames WHERE turn > 0)")
    sql(study, "DELETE FROM faces WHERE frame NOT IN (SELECT frame FROM observations)")
    sql(study, "UPDATE recordings SET tracked = 0")
    assert work(egotrack.json("track", "-o", study)) == {"day": (7, True)}
    assert turns(study) == expected and rows(study, "sightings") == before

    overruled = egotrack.json("track", tmp_path / "moved", "-o", study, "--rotate", 0)
    assert turns(study) == [0] * 11 and "turned upright" not in str(overruled["notices"])


def test_someone_who_lies_down_for_a_while_turns_nothing(egotrack, tmp_path):
    scene = compose(tmp_path / "scene", [Event(cafe, 10, [Visit(COLLINS)])])
    egotrack("track", turned_copy(scene, tmp_path / "day", 90, slice(2, 8)), "-o", tmp_path / "study")
    assert turns(tmp_path / "study") == [0] * 10


@pytest.mark.parametrize(
    ("filters", "expected"),
    [("transpose=2", [90] * 14), ("hflip=enable='gte(n,5)',vflip=enable='gte(n,5)'", [0] * 5 + [180] * 9)],
    ids=["on its side", "turned over midway"],
)
def test_a_video_is_turned_once(egotrack, clip, tmp_path, filters, expected):
    video, study = encode("-i", clip, "-vf", filters, tmp_path / "a.mp4"), tmp_path / "study"
    egotrack("track", video, "-o", study)
    assert turns(study) == expected
    assert list(seen(study).values()) == [list(range(1, 15))] * 2
    assert work(egotrack.json("track", video, "-o", study)) == {"a": (0, False)}

    _, left, top = boxes(study)[0]
    followed = egotrack.json("follow", video, "--box", f"{left},{top},100,120", "-o", study)
    assert turns(study) == expected and followed["frames_present"] == 14


def test_redact_masks_faces_that_are_not_upright_and_leaves_the_pictures_as_they_lie(egotrack, chat, clip, tmp_path):
    source, safe = turned_copy(chat, tmp_path / "in", 180), tmp_path / "safe"
    first, *others = sorted(source.glob("*.jpg"))
    for photo in others:
        photo.unlink()
    encode("-i", clip, "-vf", "transpose=2", "-frames:v", 6, source / "a.mp4")
    assert "7 pictures were taken upside down" in egotrack("redact", source, "-o", safe).stdout

    pictures = [np.rot90(pixels(safe / first.name), 2), *np.rot90(frames(safe / "a.mp4", (640, 480)), -1, (1, 2))]
    for face in np.loadtxt(chat / "gt.txt", delimiter=",")[:2, 2:6]:
        assert min(masked(picture, face) for picture in pictures) > 0.95
