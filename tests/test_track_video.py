"""`egotrack track` on videos, with the bundled models."""

import contextlib
import csv
import os
import shutil
import sqlite3
import subprocess

import pytest
from PIL import Image, ImageChops

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, RIGHT, Event, Visit, compose
from sample.settings import cafe


def rows(study, table):
    with (study / f"{table}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def seen(study):
    """The frames of each person."""
    frames = {}
    for row in rows(study, "sightings"):
        frames.setdefault(row["person"], []).append(int(row["frame"]))
    return frames


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)
    return arguments[-1]


def encode(*arguments):
    return ffmpeg(*arguments[:-1], "-c:v", "mpeg4", "-q:v", 3, "-g", 10, arguments[-1])


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """At 10 frames a second: two people for 1 s, nobody for 1 s, and the right one back at the left for 1 s."""
    folder = tmp_path_factory.mktemp("clip")
    visits = [[Visit(COLLINS, LEFT), Visit(HOPPER, RIGHT)], [], [Visit(HOPPER, LEFT)]]
    stills = sorted(compose(folder / "stills", [Event(cafe, 1, some) for some in visits]).glob("*.jpg"))
    for frame in range(30):
        ImageChops.offset(Image.open(stills[frame // 10]), 2 * (frame % 10), 0).save(folder / f"{frame:02}.bmp")
    return encode("-r", 10, "-i", folder / "%02d.bmp", "-movflags", "+faststart", folder / "walk.mp4")


@pytest.fixture(scope="module")
def clip_study(egotrack, clip, tmp_path_factory):
    study = tmp_path_factory.mktemp("studies") / "walk"
    egotrack("track", clip, "-o", study)
    return study


@pytest.fixture
def study(clip_study, tmp_path):
    return shutil.copytree(clip_study, tmp_path / "study")


def test_someone_who_returns_keeps_their_number_and_the_gap_is_not_time_in_view(egotrack, study):
    once, twice = sorted(rows(study, "people"), key=lambda row: float(row["minutes"]))
    assert 60 * float(once["minutes_in_view"]) == pytest.approx(1, abs=0.25)
    assert 60 * float(twice["minutes_in_view"]) == pytest.approx(2, abs=0.35)
    assert 60 * float(twice["minutes"]) == pytest.approx(3, abs=0.15)
    assert twice["kind"] == "companion"
    assert not set(seen(study)[twice["person"]]) & set(range(13, 19))
    assert any("faces alone" in notice for notice in egotrack.json("track", "-o", study)["notices"])


def test_faces_link_a_video_with_photos(egotrack, study, chat):
    egotrack("track", chat, "-o", study)
    assert [row["recordings"] for row in rows(study, "people")] == ["walk;chat"] * 2


def test_the_export_has_the_boxes_that_are_asked_for(egotrack, study, tmp_path):
    def exported(*options):
        egotrack("export", study, "--to", "mot", "-o", tmp_path, *options)
        return [line.split(",") for line in (tmp_path / "walk.txt").read_text().splitlines()]

    faces = exported()
    assert len(faces) == len(rows(study, "sightings"))
    assert exported("--boxes", "body") == []
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database, database:
        database.execute("UPDATE sightings SET body_x = 0, body_y = 0, body_width = 77, body_height = 300")
    assert {row[4] for row in exported()} == {"77.00"}
    assert exported("--boxes", "FACE") == faces


def test_a_variable_rate_gives_the_same_times(egotrack, clip, tmp_path):
    thinned = encode("-i", clip, "-vf", "select='lt(t,1.2)+gte(t,1.9)'", "-fps_mode", "vfr", tmp_path / "vfr.mp4")
    summary = egotrack.json("track", thinned, "-o", tmp_path / "study")
    assert summary["recordings"][0]["photos"] == 23
    assert summary["recorded_s"] == pytest.approx(3, abs=0.05)


def test_a_slow_video_is_a_photo_stream(egotrack, clip, tmp_path):
    slow = encode("-i", clip, "-vf", "fps=1", tmp_path / "slow.mp4")
    summary = egotrack.json("track", slow, "-o", tmp_path / "study")
    assert summary["recordings"][0]["medium"] == "time-lapse"
    assert sorted(seen(tmp_path / "study").values()) == [[1], [1, 3]]

    assert egotrack.json("track", slow, "-o", tmp_path / "study", "--interval", 30)["recorded_s"] == 90
    assert egotrack.json("track", slow, "-o", tmp_path / "study")["recorded_s"] == 90
    assert "--interval" in egotrack.refusal("track", slow, "-o", tmp_path / "study", "--interval", 0, status=2)


def test_broken_videos_are_named_and_end_no_batch(egotrack, clip, tmp_path):
    card, study = tmp_path / "card", tmp_path / "study"
    card.mkdir()
    (card / "half.mp4").write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    (card / "junk.mp4").write_bytes(b"junk" * 100)
    summary = egotrack.json("track", card, "-o", study, status=1)
    half, _ = summary["recordings"]
    assert half["truncated"]
    assert 5 < half["photos"] < 25
    assert any("half breaks off" in notice for notice in summary["notices"])
    assert str(card / "junk.mp4") in [damaged["file"] for damaged in summary["damaged"]]
    assert len(seen(study)) == 2

    shutil.copy(clip, card / "half.mp4")
    half, _ = egotrack.json("track", card, "-o", study, status=1)["recordings"]
    assert (half["photos"], half["truncated"]) == (30, False)
    assert "junk.mp4" in egotrack.refusal("track", card / "junk.mp4", "-o", tmp_path / "other")


def test_a_video_that_has_moved_is_not_read_again(egotrack, clip, tmp_path):
    first, study = encode("-i", clip, "-t", 0.5, tmp_path / "walk.mp4"), tmp_path / "study"
    egotrack("track", first, "-o", study)
    (tmp_path / "drive").mkdir()
    moved = first.rename(tmp_path / "drive" / "walk.mp4")
    os.utime(moved, (0, 0))
    [recording] = egotrack.json("track", moved, "-o", study)["recordings"]
    assert (recording["folder"], recording["photos_observed"]) == (str(moved.parent), 0)


def test_a_stopped_run_resumes_at_its_chunk_with_the_same_result(egotrack, clip, tmp_path):
    small = "scale=160:120,setpts=N/4/TB"
    long = encode("-stream_loop", 2, "-i", clip, "-vf", small, "-r", 4, tmp_path / "long.mp4")
    study = tmp_path / "study"
    [whole] = egotrack.json("track", long, "-o", study, "--threads", 2)["recordings"]
    before = rows(study, "events"), rows(study, "sightings")
    # As a kill leaves it after the first chunk.
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database, database:
        database.execute("PRAGMA foreign_keys = ON")
        database.execute("DELETE FROM observations WHERE frame IN (SELECT id FROM frames WHERE number >= 64)")
        database.execute("UPDATE recordings SET tracked = 0")
        database.execute("UPDATE study SET linked = 0")
    [resumed] = egotrack.json("track", "-o", study, "--threads", 1)["recordings"]
    assert resumed["photos_observed"] == whole["photos"] - 64 > 0
    assert (rows(study, "events"), rows(study, "sightings")) == before


def test_a_part_of_a_video_is_withdrawn(egotrack, clip, study, tmp_path):
    egotrack("exclude", study, clip, "--from", "0:01.95")
    before = tmp_path / "before"
    egotrack("exclude", before, clip, "--from", "0:01.95", "--to", 10)
    assert egotrack.json("track", clip, "-o", before)["recordings"][0]["photos_observed"] == 20
    for one in study, before:
        assert max(map(max, seen(one).values())) <= 20
        assert sum(int(row["excluded_photos"]) for row in rows(one, "events")) == 10
    assert "no frame in that range" in egotrack.refusal("exclude", study, clip, "--from", "12:00", status=2)
