"""`render`, judged by the pixels and the sound that FFmpeg's own program finds in its video."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

COLOURS = {1: (255, 214, 0), 2: (60, 200, 255)}


def ffmpeg(*arguments):
    command = ["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True).stdout


def frames_of(video):
    pixels = ffmpeg("-i", video, "-fps_mode", "passthrough", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(pixels, np.uint8).reshape(-1, 480, 640, 3).astype(int)


def sound_of(video):
    return ffmpeg("-i", video, "-vn", "-f", "s16le", "-")


def faces_of(egotrack, study, folder):
    """Frame, person, left, top, width and height, with frames and pixels from 0."""
    [file] = egotrack.json("export", study, "--to", "mot", "-o", folder)["files"]
    boxes = [[round(float(cell)) for cell in row.split(",")[:6]] for row in Path(file).read_text().split()]
    return [(frame - 1, person, left - 1, top - 1, *size) for frame, person, left, top, *size in boxes]


def is_outlined(picture, person, left, top, width, height):
    around_left_side = picture[top + height // 2, left - 2 : left + 4]
    around_bottom = picture[top + height - 4 : top + height + 2, left + width // 2]
    return all(np.abs(pixels - COLOURS[person]).max(axis=1).min() < 25 for pixels in (around_left_side, around_bottom))


@pytest.fixture(scope="module")
def clip(egotrack, chat, tmp_path_factory):
    """Two seconds with sound, stored on their side in a folder with an awkward name, and their study."""
    folder = tmp_path_factory.mktemp("Día 写真 %03d")
    stored, video = folder / "stored.mp4", folder / "50%.mp4"
    picture = ["-loop", 1, "-r", 10, "-t", 2, "-i", min(chat.glob("*.jpg"))]
    ffmpeg(*picture, "-f", "lavfi", "-i", "sine=d=2", "-vf", "transpose=1", "-c:v", "mpeg4", "-q:v", 2, stored)
    ffmpeg("-display_rotation", 90, "-i", stored, "-c", "copy", video)
    egotrack("track", video, "-o", folder / "study")
    return video, folder / "study"


def test_a_video_gets_its_boxes_and_keeps_the_rest(egotrack, clip, tmp_path):
    video, study = clip
    summary = egotrack.json("render", study, video, "-o", tmp_path / "boxes.mp4")
    assert (summary["people"], summary["frames"], summary["sound"]) == (2, 20, True)
    before, after = frames_of(video), frames_of(tmp_path / "boxes.mp4")
    faces = faces_of(egotrack, study, tmp_path)
    assert len(faces) == 40
    for frame, *face in faces:
        assert is_outlined(after[frame], *face)
        assert not is_outlined(before[frame], *face)
    assert np.abs(after - before)[:, :60].mean() < 2
    assert sound_of(tmp_path / "boxes.mp4") == sound_of(video)

    plain = egotrack.json("render", study, "50%", "-o", tmp_path / "plain.mkv", "--boxes", "body", "--no-sound")
    assert (plain["people"], plain["sound"]) == (0, False), "the bundled models find no bodies"


def test_a_photo_stream_becomes_a_video(egotrack, chat_study, tmp_path):
    summary = egotrack.json("render", chat_study, "-o", tmp_path / "day.mp4", "--rate", 4)
    assert (summary["frames"], summary["duration_s"]) == (8, 2)
    pictures = frames_of(tmp_path / "day.mp4")
    faces = faces_of(egotrack, chat_study, tmp_path)
    assert len(faces) == 16
    assert all(is_outlined(pictures[frame], *face) for frame, *face in faces)


def test_a_name_is_drawn_as_its_letters(egotrack, clip, tmp_path):
    study = shutil.copytree(clip[1], tmp_path / "study")
    pictures = []
    for name in ("Zoé", "Zoe\N{COMBINING ACUTE ACCENT}", "Zoe", "<b>" * 20):
        egotrack("people", study, "name", 1, name)
        egotrack("render", study, "-o", tmp_path / "named.mp4")
        pictures.append(frames_of(tmp_path / "named.mp4")[0])
    assert [np.abs(picture - pictures[0]).max() > 60 for picture in pictures] == [False, False, True, True]


def test_a_thing_gets_no_box(egotrack, clip, tmp_path):
    study = shutil.copytree(clip[1], tmp_path / "study")
    faces = {person: face for _, person, *face in faces_of(egotrack, study, tmp_path)}
    egotrack("people", study, "not-person", 2)
    egotrack("render", study, "-o", tmp_path / "less.mp4")
    picture = frames_of(tmp_path / "less.mp4")[-1]
    assert [is_outlined(picture, person, *faces[person]) for person in (1, 2)] == [True, False]


def test_excluded_frames_are_cut_with_their_sound(egotrack, clip, tmp_path):
    study = shutil.copytree(clip[1], tmp_path / "study")
    with closing(sqlite3.connect(study / "study.db")) as database, database:
        database.execute("UPDATE observations SET condition = 3 WHERE frame IN (SELECT id FROM frames LIMIT 10)")
    summary = egotrack.json("render", study, "-o", tmp_path / "less.mp4")
    assert len(frames_of(tmp_path / "less.mp4")) == summary["frames"] == 10
    assert "excludes" in summary["notices"][0]
    assert len(sound_of(tmp_path / "less.mp4")) / 2 / 44100 == pytest.approx(1, abs=0.05)


def test_hdr_shows_the_same_people(egotrack, clip, tmp_path):
    # HLG is made to look much like ordinary video, so new tags are enough.
    hlg = "scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_primaries=bt2020:color_trc=arib-std-b67"
    ffmpeg("-i", clip[0], "-t", 0.5, "-vf", hlg, "-c:v", "ffv1", tmp_path / "hdr.mkv")
    egotrack("track", tmp_path / "hdr.mkv", "-o", tmp_path / "study")
    summary = egotrack.json("render", tmp_path / "study", "-o", tmp_path / "boxes.mp4")
    assert summary["people"] == 2
    assert "tone-mapped" in summary["notices"][0]


def test_mistakes_are_refused(egotrack, clip, chat_study, tmp_path):
    video, study = clip
    output = tmp_path / "out.mp4"
    assert "never overwritten" in egotrack.refusal("render", study, "-o", video, status=2)
    assert ".mp4, .mov or .mkv" in egotrack.refusal("render", study, "-o", tmp_path / "out.gif", status=2)
    assert "no recording called walk" in egotrack.refusal("render", study, "walk", "-o", output, status=2)
    assert "--rate" in egotrack.refusal("render", study, "-o", output, "--rate", 3, status=2)
    for rate in ("0", "1,5"):
        assert "--rate" in egotrack.refusal("render", chat_study, "-o", output, "--rate", rate, status=2)
    assert not list(tmp_path.iterdir())


def test_changed_footage_is_refused(egotrack, clip, tmp_path):
    video = shutil.copy(clip[0], tmp_path / "walk.mp4")
    egotrack("track", video, "-o", tmp_path / "study")
    ffmpeg("-y", "-i", clip[0], "-t", 1, "-c", "copy", video)
    assert "has changed" in egotrack.refusal("render", tmp_path / "study", "-o", tmp_path / "out.mp4")
    video.unlink()
    assert "no longer there" in egotrack.refusal("render", tmp_path / "study", "-o", tmp_path / "out.mp4")
