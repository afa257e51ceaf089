"""GoPro chapters, eye trackers' folders and gaze, on made recordings."""

import contextlib
import itertools
import json
import math
import shutil
import sqlite3
import struct
import subprocess

import msgpack
import numpy as np
import pytest
from PIL import Image

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, RIGHT, Event, Visit, compose
from sample.settings import cafe
from tests.test_track_video import encode, ffmpeg, rows

WIDTH, HEIGHT = 480, 360
START_NS = 1_717_236_000_123_456_789  # 2024-06-01 10:00:00.123 UTC
UTC = {"TZ": "UTC"}


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    folder = compose(
        tmp_path_factory.mktemp("still") / "cafe", [Event(cafe, 1, [Visit(COLLINS, LEFT), Visit(HOPPER, RIGHT)])]
    )
    Image.open(next(folder.glob("*.jpg"))).resize((WIDTH, HEIGHT)).save(folder / "both.png")
    return folder / "both.png"


@pytest.fixture(scope="module")
def clip(still):
    """Two people for 2 s, in 8 frames."""
    return encode("-r", 4, "-loop", 1, "-i", still, "-t", 2, still.with_name("clip.mp4"))


def chapter(file, start, shade=0):
    """Two seconds with a tone, in 8 frames that each have a grey of their own."""
    file.parent.mkdir(parents=True, exist_ok=True)
    picture = f"color=s=64x48:r=4:d=2,geq=lum='{40 + shade}+5*N+lt(X,8)*lt(Y,8)*60':cb=128:cr=128"
    tags = ["-metadata", f"creation_time=2024-06-01T{start}Z", "-metadata:s:v", "handler_name=GoPro AVC"]
    return encode("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", "sine=d=2", *tags, file)


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """A recording of three chapters, which all give the same start."""
    folder = tmp_path_factory.mktemp("gopro") / "card"
    for number in range(3):
        chapter(folder / f"GX0{number + 1}0001.MP4", "10:00:00", 40 * number)
    return folder


@pytest.fixture(scope="module")
def card_study(egotrack, card):
    egotrack("track", card, "-o", card.with_name("study"))
    return card.with_name("study")


def query(study, sql):
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database:
        return database.execute(sql).fetchall()


def recordings(egotrack, *paths):
    """The name, the number of frames and the time of day at which each starts."""
    found = egotrack.json("scan", *paths, env=UTC)["recordings"]
    return [(one["name"], one["photos"], one["start"] and one["start"][11:19]) for one in found]


def pictures(video):
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        video,
        "-fps_mode",
        "passthrough",
        "-pix_fmt",
        "gray",
        "-f",
        "rawvideo",
        "-",
    ]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 48, 64).astype(int)


def withdrawn(study):
    return [n for (n,) in query(study, "SELECT number FROM frames JOIN observations ON frame = id WHERE condition = 3")]


def test_chapters_are_one_recording_however_they_are_named(egotrack, card, tmp_path):
    whole = [("GX010001", 24, "10:00:00")]
    assert recordings(egotrack, card) == recordings(egotrack, *sorted(card.iterdir())) == whole
    assert recordings(egotrack, card / "GX020001.MP4") == whole

    for name, start in [("GOPR0007.MP4", "11:00:00"), ("gp010007.mp4", "11:00:02"), ("GOPR0008.MP4", "11:30:00")]:
        chapter(tmp_path / name, start, int(start[-1]) + int(name[7]))
    assert sorted(recordings(egotrack, tmp_path)) == [("GOPR0007", 16, "11:00:00"), ("GOPR0008", 8, "11:30:00")]


def test_a_missing_chapter_or_one_of_another_card_begins_a_new_recording(egotrack, card, tmp_path):
    holed = shutil.copytree(card, tmp_path / "holed")
    (holed / "GX020001.MP4").unlink()
    assert recordings(egotrack, holed) == [("GX010001", 8, "10:00:00"), ("GX030001", 8, "10:00:04")]
    assert "chapter 2 is missing" in egotrack("scan", holed).stdout

    (holed / "GX030001.MP4").unlink()
    chapter(holed / "GX020001.MP4", "15:00:00", 1)
    assert recordings(egotrack, holed) == [("GX010001", 8, "10:00:00"), ("GX020001", 8, "15:00:00")]


def test_a_study_that_holds_chapters_apart_counts_each_once(egotrack, card, tmp_path):
    folder, study = tmp_path / "card", tmp_path / "study"
    folder.mkdir()
    for file in sorted(card.iterdir()):
        egotrack("track", shutil.copy(file, folder), "-o", study)
        (folder / file.name).unlink()
    shutil.copytree(card, folder, dirs_exist_ok=True)
    assert [one["photos"] for one in egotrack.json("track", folder, "-o", study)["recordings"]] == [8, 8, 8]


def test_an_earlier_chapter_that_comes_later_parts_no_recording(egotrack, card, tmp_path):
    folder, study = shutil.copytree(card, tmp_path / "card"), tmp_path / "study"
    (folder / "GX010001.MP4").unlink()
    egotrack("track", folder, "-o", study)
    shutil.copy(card / "GX010001.MP4", folder)
    found = egotrack.json("track", folder, "-o", study)["recordings"]
    assert [(one["photos"], one["photos_observed"]) for one in found] == [(16, 0), (8, 8)]


def test_an_exclusion_stays_with_its_chapter_when_earlier_ones_join_it(egotrack, card, tmp_path):
    study, copy = tmp_path / "study", shutil.copy(card / "GX020001.MP4", tmp_path)
    egotrack("track", copy, "-o", study)
    egotrack("exclude", study, copy, "--to", 0.3)
    egotrack("exclude", study, "--from", "23:00", "--to", "23:30")
    egotrack("track", card, "-o", study)
    egotrack("exclude", study, "--lift", 2)
    assert withdrawn(study) == [8, 9]


def test_render_joins_the_chapters_with_their_sound_and_turn(egotrack, card, tmp_path):
    egotrack("track", card, "-o", tmp_path / "study", "--rotate", 180)
    egotrack("exclude", tmp_path / "study", card / "GX010001.MP4", "--from", 1.4, "--to", 2.3)
    assert withdrawn(tmp_path / "study") == [6, 7, 8, 9]

    egotrack("render", tmp_path / "study", card / "GX030001.MP4", "-o", tmp_path / "all.mp4")
    expected = np.delete(np.concatenate([pictures(file) for file in sorted(card.iterdir())]), [6, 7, 8, 9], axis=0)
    assert abs(pictures(tmp_path / "all.mp4") - expected[:, ::-1, ::-1]).mean(axis=(1, 2)).max() < 2
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=duration", "-of", "csv=p=0", tmp_path / "all.mp4"]
    assert [float(line) for line in subprocess.check_output(probe).split()] == pytest.approx([5, 5], abs=0.1)
    assert "never overwritten" in egotrack.refusal("render", tmp_path / "study", "-o", card / "GX020001.MP4", status=2)

    egotrack("redact", card, "-o", tmp_path / "safe", "--study", tmp_path / "study")
    safe = np.concatenate([pictures(tmp_path / "safe" / file.name) for file in sorted(card.iterdir())])
    assert abs(safe - expected[:, ::-1, ::-1]).mean(axis=(1, 2)).max() < 2


def test_an_exclusion_counts_from_the_chapter_that_is_named(egotrack, card, card_study, tmp_path):
    for number, (words, frames) in enumerate(
        [
            ([card / "GX020001.MP4"], range(8, 16)),
            ([card / "GX030001.MP4", "--from", 1], range(20, 24)),
            (["GX020001.MP4", "--to", 0.3], [8, 9]),
            (["GX010001", "--from", 3.4], range(14, 24)),
            ([card, "--from", "10:00:03", "--to", "10:00:04"], range(12, 20)),
        ]
    ):
        study = shutil.copytree(card_study, tmp_path / str(number))
        said = egotrack("exclude", study, *words).stdout
        assert withdrawn(study) == list(frames), words
        assert ("one file of the recording" in said) == (number < 2)


def test_a_range_on_the_clock_reaches_chapters_that_no_study_has_seen(egotrack, card, chat_study, tmp_path):
    shutil.copytree(chat_study, tmp_path / "study")
    egotrack("exclude", tmp_path / "study", "--from", "10:00:04", "--to", "10:00:04")
    egotrack("redact", card, "-o", tmp_path / "safe", "--study", tmp_path / "study")
    assert [len(pictures(tmp_path / "safe" / file.name)) for file in sorted(card.iterdir())] == [8, 8, 4]


def test_follow_counts_its_moment_from_the_chapter_that_is_named(egotrack, card, tmp_path):
    egotrack("follow", card / "GX020001.MP4", "--at", 0.5, "--box", "0,0,30,30", "--learner", "struck", "-o", tmp_path)
    assert query(tmp_path, "SELECT number FROM frames JOIN targets ON frame = frames.id") == [(10,)]


# The scene camera runs at 4 frames a second and loses half a second, which its video hides.
FRAME_TIMES_S = [0, 0.25, 0.5, 0.75, 1.5, 1.75, 2, 2.25]


def made_gaze():
    """Seconds, x and y in pixels, and validity: a sweep to and fro over both faces, with a blink and a gap."""
    times_s = [-0.3012 + i / 200 for i in range(600) if not 400 <= i < 430]
    return [(t, WIDTH * (0.5 + 0.35 * math.sin(7 * t)), HEIGHT * (0.58 + t / 15), not 0.3 < t < 0.45) for t in times_s]


def core_folder(folder, clip, gaze=True):
    (folder / "exports" / "000").mkdir(parents=True)
    for name in ["world.mp4", "eye0.mp4", "exports/000/world.mp4"]:
        ffmpeg("-i", clip, "-c", "copy", "-metadata", f"title={folder / name}", folder / name)
    np.save(folder / "world_timestamps.npy", np.array(FRAME_TIMES_S) - 1)
    (folder / "info.player.json").write_text(json.dumps({"start_time_synced_s": -3, "start_time_system_s": 1717235998}))
    if gaze:
        export_core_gaze(folder)
    return folder


def export_core_gaze(folder):
    lines = [f"{t - 1},0,{0.9 if valid else 0.2},{x / WIDTH},{1 - y / HEIGHT}\n" for t, x, y, valid in made_gaze()]
    header = "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n"
    (folder / "exports" / "000" / "gaze_positions.csv").write_text(header + "".join(lines))


def capture_folder(folder, clip):
    """As Pupil Capture leaves it, with its samples out of order."""
    core_folder(folder, clip, gaze=False)
    with (folder / "gaze.pldata").open("wb") as file:
        for t, x, y, valid in reversed(made_gaze()):
            pupils = [{"timestamp": 0.0, "norm_pos": [0, 0], "id": -300}, msgpack.ExtType(13, b"\x80")]
            gaze = {"eye_centers_3d": {0: [1.0] * 20, 1: None}, "confidence": int(valid), "timestamp": t - 1}
            gaze |= {"base_data": pupils, "norm_pos": [x / WIDTH, 1 - y / HEIGHT]}
            file.write(msgpack.packb(["gaze.3d.01.", msgpack.packb(gaze, use_single_float=t < 1)]))
    return folder


def nanoseconds(time_s):
    return START_NS + round(1e9 * time_s)


def cloud_folder(folder, clip):
    folder.mkdir(parents=True)
    shutil.copy(clip, folder / "0a1b2c3d_0.0-2.5.mp4")
    (folder / "info.json").write_text(json.dumps({"start_time": START_NS}))
    times = "".join(f"s,r,{nanoseconds(t)}\n" for t in FRAME_TIMES_S)
    (folder / "world_timestamps.csv").write_text("section id,recording id,timestamp [ns]\n" + times)
    lines = [f"s,r,{nanoseconds(t)},{x:.3f},{y:.3f},1.0,,{'' if valid else 1}\n" for t, x, y, valid in made_gaze()]
    header = "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id\n"
    (folder / "gaze.csv").write_text(header + "".join(lines))
    return folder


def phone_folder(folder, clip):
    """In two parts."""
    folder.mkdir(parents=True)
    shutil.copy(clip, folder / "Neon Sensor Module v1 ps1.mp4")
    for part, times_s in [(1, FRAME_TIMES_S[:4]), (2, FRAME_TIMES_S[4:])]:
        encode(
            "-ss",
            part - 1,
            "-i",
            clip,
            "-t",
            1,
            "-metadata",
            f"title={part}",
            folder / f"Neon Scene Camera v1 ps{part}.mp4",
        )
        np.array([nanoseconds(t) for t in times_s]).tofile(folder / f"Neon Scene Camera v1 ps{part}.time")
        samples = [sample for sample in made_gaze() if (sample[0] < 2.5) == (part == 1)]
        np.array([nanoseconds(t) for t, *_ in samples]).tofile(folder / f"gaze ps{part}.time")
        (folder / f"gaze ps{part}.raw").write_bytes(b"".join(struct.pack("<2f", x, y) for _, x, y, _ in samples))
        (folder / f"worn ps{part}.raw").write_bytes(bytes(255 * valid for *_, valid in samples))
    return folder


def slow_looks(study, left_out=(), between_parts=False):
    """The seconds of valid gaze, and those on each person, by a plain search through sightings.csv."""
    samples, margin = made_gaze(), 0.015 * WIDTH
    valid_s, looked_s = 0, {row["person"]: 0 for row in rows(study, "people")}
    for (t, x, y, valid), (next_t, *_) in itertools.pairwise(samples):
        distance_s, frame = min((abs(t - at), frame) for frame, at in enumerate(FRAME_TIMES_S))
        outside = not -0.125 <= t < 2.375 or (between_parts and 0.875 <= t < 1.375)
        if not valid or outside or distance_s > 0.25 or frame in left_out:
            continue
        valid_s += min(next_t - t, 0.05)
        for row in rows_of_frame(study, frame):
            left, top, width, height = (float(row[side]) for side in ["left", "top", "width", "height"])
            if left - margin <= x <= left + width + margin and top - margin <= y <= top + height + margin:
                looked_s[row["person"]] += min(next_t - t, 0.05)
    return valid_s, looked_s


def rows_of_frame(study, frame):
    return [row for row in rows(study, "sightings") if int(row["frame"]) == frame + 1]


def assert_gaze_is_right(egotrack, study, **options):
    valid_s, looked_s = slow_looks(study, **options)
    assert min(looked_s.values()) > 0.05
    for person in [*egotrack.json("people", study)["people"], *rows(study, "people")]:
        assert 60 * float(person["gaze_minutes"]) == pytest.approx(valid_s, abs=0.006)
        assert 60 * float(person["looked_at_minutes"]) == pytest.approx(looked_s[str(person["person"])], abs=0.011)
        assert person["looked_at_face_minutes"] == person["looked_at_minutes"]


@pytest.fixture(scope="module")
def core(clip, tmp_path_factory):
    return core_folder(tmp_path_factory.mktemp("core") / "monday" / "000", clip)


@pytest.fixture(scope="module")
def core_study(egotrack, core):
    egotrack("track", core.parent, "-o", core.parents[1] / "study")
    return core.parents[1] / "study"


def test_each_folder_of_an_eye_tracker_is_one_recording_with_its_own_name(egotrack, clip, tmp_path):
    core_folder(tmp_path / "monday" / "000", clip)
    core_folder(tmp_path / "tuesday" / "000", clip)
    shutil.copy(clip.with_name("both.png"), tmp_path / "monday" / "000" / "exports" / "000" / "heatmap.png")
    cloud_folder(tmp_path / "walk-0a1b", clip)
    phone_folder(tmp_path / "lunch", clip)
    (tmp_path / "glasses").mkdir()
    encode("-i", clip, "-t", 1.5, tmp_path / "glasses" / "scenevideo.mp4")
    (tmp_path / "glasses" / "recording.g3").write_text('{"created": "2024-06-01T09:30:00.250000Z"}')
    names = ["lunch", "monday-000", "tuesday-000", "walk-0a1b"]
    assert recordings(egotrack, tmp_path) == [("glasses", 6, "09:30:00"), *((name, 8, "10:00:00") for name in names)]


def test_cores_gaze_gives_the_time_on_each_person(egotrack, core_study, page):
    assert len(rows(core_study, "people")) == 2
    assert_gaze_is_right(egotrack, core_study)
    assert "Looked at" in egotrack("people", core_study).stdout
    page.open(core_study / "report.html", "person/1")
    assert "At their face" in page.text()


@pytest.mark.parametrize("make", [capture_folder, cloud_folder, phone_folder])
def test_every_other_kind_of_gaze_gives_the_same(egotrack, clip, tmp_path, make):
    assert not any(
        "gaze" in notice
        for notice in egotrack.json("track", make(tmp_path / "walk", clip), "-o", tmp_path / "study")["notices"]
    )
    assert_gaze_is_right(egotrack, tmp_path / "study", between_parts=make is phone_folder)


def test_gaze_that_comes_later_is_taken_and_outlasts_the_footage(egotrack, clip, tmp_path):
    folder, study = core_folder(tmp_path / "000", clip, gaze=False), tmp_path / "study"
    egotrack("track", folder, "-o", study)
    assert {row["looked_at_minutes"] for row in rows(study, "people")} == {"NA"}
    assert "Looked at" not in egotrack("people", study).stdout

    export_core_gaze(folder)
    egotrack("track", "-o", study)
    shutil.rmtree(folder)
    egotrack("track", "-o", study)
    assert_gaze_is_right(egotrack, study)
    apart = [float(row["looked_at_minutes"]) for row in rows(study, "people")]

    egotrack("strip", study, "-o", tmp_path / "stripped")
    assert [float(row["looked_at_minutes"]) for row in rows(tmp_path / "stripped", "people")] == apart
    [merged] = egotrack.json("people", study, "merge", 1, 2)["people"]
    assert merged["looked_at_minutes"] == pytest.approx(sum(apart), abs=2e-4)


def test_excluded_gaze_is_erased_and_comes_back(egotrack, core, core_study, tmp_path):
    study = shutil.copytree(core_study, tmp_path / "study")
    egotrack("exclude", study, core / "world.mp4", "--from", 0.4, "--to", 0.8)
    assert query(study, "SELECT number FROM frames JOIN gaze ON frame = id") == [(0,), (1,), (4,), (5,), (6,), (7,)]
    assert_gaze_is_right(egotrack, study, left_out=[2, 3])
    egotrack("exclude", study, "--lift", 1)
    assert_gaze_is_right(egotrack, study)


def test_gaze_turns_with_the_picture(egotrack, core_study, clip, tmp_path):
    folder = cloud_folder(tmp_path / "walk", encode("-i", clip, "-vf", "transpose=cclock", tmp_path / "sideways.mp4"))
    lines = [f"{nanoseconds(t)},{y},{WIDTH - x},{int(valid)}\n" for t, x, y, valid in made_gaze()]
    (folder / "gaze.csv").write_text("timestamp [ns],gaze x [px],gaze y [px],worn\n" + "".join(lines))
    egotrack("track", folder, "-o", tmp_path / "study", "--rotate", 90)
    assert_gaze_is_right(egotrack, tmp_path / "study")


def test_a_broken_side_file_costs_no_video_and_is_named(egotrack, clip, tmp_path):
    folder, study = cloud_folder(tmp_path / "walk", clip), tmp_path / "study"
    (folder / "gaze.csv").write_text("timestamp [ns];gaze x [px];gaze y [px]\n" + "1,71724E+18;1,5;2\n" * 9)
    for inputs in [[folder], []]:
        [notice] = [one for one in egotrack.json("track", *inputs, "-o", study)["notices"] if "gaze.csv" in one]
        assert "spreadsheet" in notice
    assert [row["gaze_minutes"] for row in rows(study, "people")] == ["NA", "NA"]

    core = core_folder(tmp_path / "000", clip)
    for name, contents, start, cause in [
        ("world_timestamps.npy", (core / "world_timestamps.npy").read_bytes()[:-16], "10:00:00", "6 timestamps for 8"),
        ("world_timestamps.npy", b"", "09:59:58", "no NumPy file"),
        ("info.player.json", b"{", None, "has no date"),
    ]:
        (core / name).write_bytes(contents)
        assert [found[1:] for found in recordings(egotrack, core)] == [(8, start)]
        assert cause in egotrack("scan", core).stdout
