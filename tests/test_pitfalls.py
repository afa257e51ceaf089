"""Inputs that break programs of this kind. Every one has a test that needs no real footage: here, or as listed.

| Input                                       | Its test                                                               |
|---------------------------------------------|------------------------------------------------------------------------|
| A video's rotation tag, when it is written  | video_test.cpp: IsTurnedAndMirroredOnce                                |
| A frame rate that varies                    | test_track_video.py: a_variable_rate_gives_the_same_times              |
| The same when written, and 30000/1001       | video_test.cpp: TimesFollowTheTimestampsAndAreKept                     |
| A header that counts frames never shown     | video_test.cpp: FramesHiddenByACutAreNotCounted                        |
| HDR in 10 bits                              | test_render.py: hdr_shows_the_same_people                              |
| Odd sides, when they are written            | video_test.cpp: OddSizesArePaddedAndNeverStretched                     |
| A photo that is cut short or empty          | test_track.py: damaged_photos_are_named_and_are_not_nobody             |
| EXIF orientation, when it is written        | test_redact.py: every_orientation_and_kind_of_file_comes_out_upright   |
| No date at all                              | test_outputs.py: stripped_and_copied_have_unknown_time                 |
| Sound that is kept or dropped               | test_redact.py: a_video_keeps_its_sound_times_and_turn                 |
| A silent video, and a face lost for a while | test_redact.py: a_face_is_covered_before_through_and_after             |
| Blur on a large face                        | redact_test.cpp: BlurAndPixelsAreAsStrongOnALargeFaceAsOnASmallOne     |
| Location, and previews in a maker's tags    | test_redact.py: a_photo_keeps_its_time_and_colours_and_loses_all_else  |
| Someone who leaves and comes back           | test_track_video.py: someone_who_returns_keeps_their_number            |
| A target who leaves the picture             | test_follow.py: a_target_is_absent_while_the_head_is_turned            |
| A first box that is empty or outside        | test_follow.py: an_empty_or_outside_box_is_refused                     |
| One that is thin or half outside            | test_follow.py: a_thin_or_half_outside_box_is_followed                 |
| Photos in local time, and video in UTC      | test_scan.py: photos_in_local_time_and_video_in_utc_share_a_clock      |
| An export to MOT                            | test_export.py: mot_counts_from_one_and_trackeval_reads_the_same_boxes |
| An export to CVAT, with a gap               | test_export.py: cvat_has_only_keyframes_and_ends_each_appearance       |
"""

import io
import json
import os
import re
import shutil
import struct
import subprocess
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from skimage import data

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, MIDDLE, RIGHT, Event, Visit, compose
from sample.settings import cafe, library, park
from tests.conftest import ROOT
from tests.test_redact import FACE, masked, pixels
from tests.test_track_video import encode, ffmpeg, rows, seen

Tag, Directory, Turn = ExifTags.Base, ExifTags.IFD, Image.Transpose


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    """Photos, by whom they show."""
    events = {
        "both": Event(cafe, 1, [Visit(COLLINS, LEFT), Visit(HOPPER, RIGHT)]),
        "swapped": Event(library, 1, [Visit(HOPPER, LEFT), Visit(COLLINS, RIGHT)]),
        "collins": Event(cafe, 1, [Visit(COLLINS, MIDDLE)]),
        "hopper": Event(cafe, 1, [Visit(HOPPER, MIDDLE)]),
        "hopper aside": Event(cafe, 1, [Visit(HOPPER, LEFT)]),
        "nobody": Event(park, 1),
    }
    folder = compose(tmp_path_factory.mktemp("stills"), list(events.values()))
    return dict(zip(events, sorted(folder.glob("*.jpg")), strict=True))


def film(file, *shots):
    """Ten frames a second of each (photo, start in seconds, frames). No frame is stored between shots."""
    inputs = [word for photo, _, _ in shots for word in ("-loop", 1, "-r", 10, "-i", photo)]
    trims = "".join(f"[{i}]trim=end_frame={n},setpts=PTS+{at}/TB[s{i}];" for i, (_, at, n) in enumerate(shots))
    joined = "".join(f"[s{i}]" for i in range(len(shots))) + f"interleave={len(shots)},settb=1/10"
    timing = ("-fps_mode", "vfr", "-enc_time_base", "1/10", "-use_editlist", 0)
    return encode(*inputs, "-filter_complex", trims + joined, *timing, file)


@pytest.fixture(scope="module")
def clip(stills, tmp_path_factory):
    return film(tmp_path_factory.mktemp("clip") / "a.mp4", (stills["both"], 0, 6))


def boxes(study, column="recording"):
    """The faces' boxes in order from left to right, by recording or by photo."""
    found = {}
    for row in rows(study, "sightings"):
        found.setdefault(row[column], []).append([float(row[side]) for side in ("left", "top", "width", "height")])
    return {name: np.array(sorted(some)) for name, some in found.items()}


def causes(files):
    return {Path(entry["file"]).name: entry["cause"] for entry in files}


def test_the_table_names_tests_that_exist():
    for file, name in re.findall(r"\| (\w+\.\w+): (\w+)", __doc__):
        [source] = [*ROOT.glob(f"tests/{file}"), *ROOT.glob(f"src/egotrack/*/{file}")]
        assert name in source.read_text()


# Shapes and turns


def test_a_rotation_tag_or_odd_sides_move_no_box(egotrack, clip, tmp_path):
    (card := tmp_path / "card").mkdir()
    shutil.copy(clip, card)
    for degrees, turn in {90: "transpose=1", 180: "hflip,vflip", 270: "transpose=2"}.items():
        stored = encode("-y", "-i", clip, "-vf", turn, tmp_path / "stored.mp4")
        ffmpeg("-display_rotation", degrees, "-i", stored, "-c", "copy", card / f"{degrees}.mp4")
    ffmpeg("-i", clip, "-vf", "format=yuv444p,crop=639:461:0:0", "-c:v", "ffv1", card / "odd.mkv")
    summary = egotrack.json("track", card, "-o", tmp_path / "study")

    found = boxes(tmp_path / "study")
    assert len(found) == 5 and len(found["a"]) == 12 and len(rows(tmp_path / "study", "people")) == 2
    for name in found:
        assert found[name] == pytest.approx(found["a"], abs=12), name
    assert not any("turned" in notice for notice in summary["notices"])


def test_boxes_are_in_the_upright_photo_whatever_its_orientation(egotrack, stills, tmp_path):
    (day := tmp_path / "day").mkdir()
    undoing = [None, None, Turn.FLIP_LEFT_RIGHT, Turn.ROTATE_180, Turn.FLIP_TOP_BOTTOM, Turn.TRANSPOSE]
    for orientation, undo in enumerate([*undoing, Turn.ROTATE_90, Turn.TRANSVERSE, Turn.ROTATE_270]):
        exif, upright = Image.Exif(), Image.open(stills["hopper aside"])
        exif[Tag.Orientation] = orientation
        (upright if undo is None else upright.transpose(undo)).save(day / f"{orientation}.jpg", exif=exif, quality=95)
    egotrack("track", day, "-o", tmp_path / "study")

    found = boxes(tmp_path / "study", "photo")
    assert len(found) == 9
    for name in found:
        assert found[name] == pytest.approx(found["1.jpg"], abs=5), name


def test_heic_is_turned_once_and_dated_or_else_is_named(egotrack, tmp_path):
    """Upright, each is 64x96 and blue, with a red top left quarter. EXIF turns both, and the container only one."""
    day = shutil.copytree(ROOT / "tests" / "data", tmp_path / "day", ignore=shutil.ignore_patterns("*[!c]"))
    (day / "cut.heic").write_bytes((day / "turned-by-both.heic").read_bytes()[:300])
    summary = egotrack.json("redact", day, "-o", tmp_path / "safe", status=1)

    assert list(causes(summary["failed"])) == ["cut.heic"]
    for name in ("turned-by-both.jpg", "turned-by-exif.jpg"):
        copy = tmp_path / "safe" / name
        red = pixels(copy)[..., 0] > 128
        assert red.shape == (96, 64) and red[:44, :28].all() and red.mean() == pytest.approx(0.25, abs=0.02)
        assert Image.open(copy).getexif().get_ifd(Directory.Exif)[Tag.DateTimeOriginal] == "2024:06:01 12:00:00"


# Bad files in a batch


def test_broken_videos_among_good_ones_show_in_the_summary_and_the_status(egotrack, clip, tmp_path):
    (card := tmp_path / "card").mkdir()
    study = tmp_path / "study"
    shutil.copy(clip, card)
    whole = ffmpeg("-i", clip, "-c:v", "mjpeg", "-q:v", 3, "-movflags", "+faststart", tmp_path / "b.mov").read_bytes()
    third, fourth = [match.start() for match in re.finditer(b"\xff\xd8\xff", whole)][2:4]
    (card / "holed.mov").write_bytes(whole[:third] + bytes(fourth - third) + whole[fourth:])
    (card / "half.mov").write_bytes(whole[: fourth + 100])
    (card / "lost.mp4").write_bytes(encode("-i", clip, tmp_path / "c.mp4").read_bytes()[:9000])
    (card / "empty.mp4").touch()

    summary = egotrack.json("track", card, "-o", study, status=1)
    assert sorted(causes(summary["failed"])) == ["empty.mp4", "lost.mp4"]
    partial = causes(summary["partial"])
    assert "breaks off after 3 frames" in partial["half.mov"] and "1 of its 6 frames" in partial["holed.mov"]
    frames = {recording["name"]: recording["photos"] for recording in summary["recordings"]}
    assert frames == {"a": 6, "empty": 0, "half": 3, "holed": 6, "lost": 0}
    assert sorted(boxes(study)) == ["a", "half", "holed"]

    again = egotrack("track", card, "-o", study, status=1)
    assert again.stderr == f"egotrack: {summary['failure']}\n" and "4 files" in again.stderr
    assert again.stdout.count("empty") == 1 and "Report: " in again.stdout
    assert "failure" not in egotrack.json("track", card / "a.mp4", "-o", study)


def test_a_path_that_cannot_be_read_ends_no_batch(egotrack, stills, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").touch()
    (tmp_path / "loop").symlink_to("loop")
    bad = [tmp_path / name for name in ("missing", "empty", "notes.txt", "loop")]
    summary = egotrack.json("track", *bad[:2], stills["both"], *bad[2:], "-o", tmp_path / "study", status=1)
    assert [entry["file"] for entry in summary["failed"]] == list(map(str, bad))
    assert len(seen(tmp_path / "study")) == 2


def test_a_closed_folder_is_left_out_and_costs_the_study_nothing(egotrack, stills, tmp_path):
    day, study = tmp_path / "day", tmp_path / "study"
    for folder, who in (("early", "collins"), ("late", "hopper aside")):
        (day / folder).mkdir(parents=True)
        shutil.copy(stills[who], day / folder)
    without_privileges = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []

    def run(mode, *arguments):
        (day / "late").chmod(mode)
        done = subprocess.run(
            [*without_privileges, egotrack.program, *arguments], env=egotrack.env, capture_output=True
        )
        (day / "late").chmod(0o700)
        assert (done.returncode, b"late: it cannot be read" in done.stdout) == ((0, False) if mode else (1, True))

    for mode, sightings in ((0, 1), (0o700, 2), (0, 2)):
        run(mode, "track", day, "-o", study)
        assert len(rows(study, "sightings")) == sightings
    run(0, "redact", day, "-o", tmp_path / "safe")
    assert len(list((tmp_path / "safe").rglob("*.jpg"))) == 1


def test_a_file_that_vanishes_during_the_run_ends_no_batch(egotrack, chat, clip, tmp_path):
    day, video, study = shutil.copytree(chat, tmp_path / "day"), shutil.copy(clip, tmp_path), tmp_path / "study"
    command = [egotrack.program, "track", day, video, "-o", study, "--json", "--threads", "1"]
    with subprocess.Popen(command, env=egotrack.env, stdout=subprocess.PIPE) as run:
        while not (study / "study.db").exists():  # The inputs are scanned by then, and the video is the last.
            time.sleep(0.005)
        Path(video).unlink()
        summary = json.load(run.stdout)
    assert run.returncode == 1 and "vanished" in causes(summary["failed"])["a.mp4"]
    assert list(boxes(study)) == ["day"]
    shutil.copy(clip, video)
    egotrack("track", video, "-o", study)
    assert sorted(boxes(study)) == ["a", "day"]


# Names and times


def test_odd_letters_and_percent_signs_are_only_names(egotrack, clip, stills, tmp_path):
    day, study, out = tmp_path / "Día 1 写真", tmp_path / "study%s", tmp_path / "out%03d"
    day.mkdir()
    shutil.copy(stills["both"], day / "100%d.jpg")
    shutil.copy(clip, day / "50% ñ.mp4")
    egotrack("track", day, "-o", study)
    named = {(row["recording"], row["photo"]) for row in rows(study, "sightings")}
    assert named == {("Día 1 写真", "100%d.jpg"), ("50% ñ", "50% ñ.mp4")}

    for kind in ("mot", "cvat", "elan", "boris"):
        egotrack("export", study, "--to", kind, "-o", out / kind)
        assert {"Día 1 写真", "50% ñ"} <= {file.stem for file in (out / kind).iterdir()}, kind
    egotrack("export", study, "--to", "tables", "-o", out / "tables")
    assert {row["recording"] for row in rows(out / "tables", "encounters")} == {"Día 1 写真", "50% ñ"}
    egotrack("render", study, "50% ñ", "-o", out / "%d ñ.mp4")
    assert (out / "%d ñ.mp4").stat().st_size > 0


def test_a_missing_or_zero_date_falls_back_on_the_name_and_then_the_file(egotrack, stills, tmp_path):
    (day := tmp_path / "day").mkdir()
    stated = {"p0": "2024:06:01 12:00:00", "p1": None, "p2": "0000:00:00 00:00:00", "20240601_120130": None}
    for number, (name, taken) in enumerate(stated.items()):
        exif = Image.Exif()
        exif.get_ifd(Directory.Exif).update({Tag.DateTimeOriginal: taken} if taken else {})
        Image.open(stills["hopper"]).save(day / f"{name}.jpg", exif=exif)
        os.utime(day / f"{name}.jpg", (0, datetime(2024, 6, 1, 12).timestamp() + 30 * number))
    assert egotrack.json("track", day, "-o", tmp_path / "study")["recorded_s"] == 120
    assert [(row["date"], row["time"][:8], row["time_source"]) for row in rows(tmp_path / "study", "sightings")] == [
        ("2024-06-01", "12:00:00", "exif"),
        ("2024-06-01", "12:00:30", "file"),
        ("2024-06-01", "12:01:00", "file"),
        ("2024-06-01", "12:01:30", "name"),
    ]


@pytest.mark.unsanitized
def test_memory_does_not_hold_a_videos_frames(egotrack, stills, tmp_path):
    def peak_mb(frames):
        fast = ("-loop", 1, "-r", 500, "-i", stills["hopper"])  # So that the networks see few of them.
        video = encode(*fast, "-frames:v", frames, tmp_path / f"{frames}.mp4")
        command = [egotrack.program, "track", video, "-o", tmp_path / str(frames), "--threads", "1"]
        _, status, usage = os.wait4(subprocess.Popen(command, env=egotrack.env, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    assert peak_mb(400) - peak_mb(60) < 25  # The further frames are 310 MB of pixels.


# Redaction


def test_a_face_that_fills_the_picture_or_is_cut_by_its_border_is_covered(egotrack, tmp_path):
    portrait = Image.fromarray(data.astronaut()).crop((0, 0, 480, 320))
    left, top, width, height = FACE
    cases = {
        "top": (portrait.crop((0, 92, 480, 320)), (left, 0, width, 83)),
        "bottom": (portrait.crop((0, 0, 480, 150)), (left, top, width, 75)),
        "left": (portrait.crop((200, 0, 480, 320)), (0, top, 70, height)),
        "right": (portrait.crop((0, 0, 250, 320)), (left, top, 70, height)),
        "filling": (portrait.crop((left, top, left + width, top + height)).resize((900, 1000)), (0, 0, 900, 1000)),
    }
    (tmp_path / "in").mkdir()
    for name, (picture, _) in cases.items():
        picture.save(tmp_path / "in" / f"{name}.jpg", quality=95)
    egotrack("redact", tmp_path / "in", "-o", tmp_path / "safe")
    for name, (_, box) in cases.items():
        assert masked(pixels(tmp_path / "safe" / f"{name}.jpg"), box) > 0.97, name


def test_a_redacted_photo_has_lost_its_thumbnail(egotrack, stills, tmp_path):
    photo, thumbnail = Image.open(stills["collins"]), io.BytesIO()
    photo.resize((160, 120)).save(thumbnail, "JPEG")
    # An empty first directory, and a second with the thumbnail's place and length.
    entries = struct.pack("<HHIIHHII", Tag.JpegIFOffset, 4, 1, 44, Tag.JpegIFByteCount, 4, 1, thumbnail.tell())
    exif = b"Exif\0\0II*\0" + struct.pack("<IHIH", 8, 0, 14, 2) + entries + bytes(4) + thumbnail.getvalue()
    photo.save(tmp_path / "a.jpg", exif=exif)
    egotrack("redact", tmp_path / "a.jpg", "-o", tmp_path / "safe.jpg")
    assert [len(Image.open(tmp_path / name).get_child_images()) for name in ("a.jpg", "safe.jpg")] == [1, 0]
    assert (tmp_path / "safe.jpg").read_bytes().count(b"\xff\xd8\xff") == 1


# Who is who


def test_people_are_the_same_in_two_videos_whether_tracked_together_or_in_turn(egotrack, clip, stills, tmp_path):
    other = film(tmp_path / "b.mp4", (stills["swapped"], 0, 6))
    egotrack("track", clip, other, "-o", tmp_path / "together")
    for video in (clip, other):
        egotrack("track", video, "-o", tmp_path / "in turn")

    sightings = rows(tmp_path / "together", "sightings")
    assert sightings == rows(tmp_path / "in turn", "sightings")
    at_left = {row["recording"]: row["person"] for row in sightings if float(row["left"]) < 250}
    assert at_left["a"] != at_left["b"]
    assert [row["recordings"] for row in rows(tmp_path / "together", "people")] == ["a;b"] * 2


def test_in_photos_a_person_needs_no_overlap_and_one_photo_is_enough(egotrack, tmp_path):
    seats = [[Visit(HOPPER, LEFT)], [Visit(HOPPER, RIGHT), Visit(COLLINS, LEFT)], [Visit(HOPPER, LEFT)]]
    egotrack("track", compose(tmp_path / "day", [Event(cafe, 1, some) for some in seats]), "-o", tmp_path / "study")
    assert sorted(seen(tmp_path / "study").values()) == [[1, 2, 3], [2]]


def test_minutes_later_someone_is_known_elsewhere_and_another_in_their_place_is_not_them(egotrack, stills, tmp_path):
    shots = [("hopper", 0), ("nobody", 0.5), ("collins", 60), ("nobody", 60.5), ("hopper aside", 240)]
    video = film(tmp_path / "a.mp4", *((stills[who], start, 5) for who, start in shots))
    egotrack("track", video, "-o", tmp_path / "study")

    collins, hopper = sorted(seen(tmp_path / "study").values(), key=len)
    assert {1, 5, 21, 25} <= set(hopper) and {11, 15} <= set(collins) and not set(hopper) & set(range(8, 19))
    assert all(60 * float(row["minutes_in_view"]) < 2 for row in rows(tmp_path / "study", "people"))
    assert rows(tmp_path / "study", "sightings")[-1]["time"].startswith("00:04:00")


def test_footage_of_nobody_is_a_success_with_empty_tables(egotrack, stills, tmp_path):
    grey = encode("-f", "lavfi", "-i", "color=gray:s=160x120:d=0.5:r=10", tmp_path / "grey.mp4")
    empty = film(tmp_path / "park.mp4", (stills["nobody"], 0, 5))
    summary = egotrack.json("track", grey, empty, "-o", tmp_path / "study")
    assert (summary["companions"], summary["passers_by"], summary["recorded_s"]) == (0, 0, pytest.approx(1))
    assert rows(tmp_path / "study", "people") == [] and len(rows(tmp_path / "study", "events")) == 2
    files = egotrack.json("export", tmp_path / "study", "--to", "mot", "-o", tmp_path / "mot")["files"]
    assert [Path(file).read_text() for file in files if file.endswith(".txt")] == ["", ""]
