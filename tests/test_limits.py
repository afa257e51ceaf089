"""What is over a limit of docs/limits.md is refused by name, and nothing needs over 2 GB of memory to do so."""

import io
import json
import resource
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from PIL import Image

from tests.cards import sensecam
from tests.test_track_video import ffmpeg

MEMORY_BYTES, CPU_S = 2 << 30, 20
VAST = 30_000

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def capped(egotrack):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))

    def run(*arguments, status=1):
        command = [egotrack.program, *map(str, arguments), "--threads", "2"]
        done = subprocess.run(command, capture_output=True, text=True, env=egotrack.env, preexec_fn=cap)
        assert done.returncode == status, done.stderr
        assert len(done.stderr.splitlines()) == (status != 0)
        return done

    return run


def small(kind, **options):
    Image.new("RGB", (77, 55)).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def enlarged(content, layout, before=(77, 55), after=(VAST, VAST)):
    """With other sides in its header."""
    assert struct.pack(layout, *before) in content
    return content.replace(struct.pack(layout, *before), struct.pack(layout, *after), 1)


def vast_photos():
    png = enlarged(small("PNG"), ">II")
    tiff = small("TIFF", compression="tiff_deflate")
    for tag, side in ((256, 77), (257, 55)):
        tiff = enlarged(tiff, "<HHIH", (tag, 3, 1, side), (tag, 3, 1, VAST))
    heic = (Path(__file__).parent / "data" / "turned-by-exif.heic").read_bytes()
    return {
        "a.jpg": enlarged(small("JPEG", progressive=True), ">HH", (55, 77)),
        "a.png": png[:29] + struct.pack(">I", zlib.crc32(png[12:29])) + png[33:],
        "a.webp": enlarged(small("WEBP"), "<HH", after=(16_000, 16_000)),
        "a.tif": tiff,
        "a.bmp": enlarged(small("BMP"), "<ii", after=(VAST, -VAST)),
        "gif.png": enlarged(small("GIF"), "<HH"),
        "a.heic": enlarged(heic, ">II", (96, 64)),
        "a.ppm": f"P6\n# 1 1\n{VAST} {VAST} 255 ".encode(),
    }


def test_vast_pictures_are_refused_from_their_headers_and_the_rest_is_done(capped, chat, tmp_path):
    (day := tmp_path / "day").mkdir()
    shutil.copy(min(chat.glob("*.jpg")), day)
    for name, content in vast_photos().items():
        (day / name).write_bytes(content)
    with (day / "heavy.jpg").open("wb") as file:
        file.truncate(3 << 30)
    (tmp_path / "frame.jpg").write_bytes(small("JPEG"))
    video = ffmpeg("-i", tmp_path / "frame.jpg", "-c", "copy", tmp_path / "a.avi").read_bytes()
    for layout, sides in ((">HH", (55, 77)), ("<II", (77, 55)), ("<II", (77, 55))):
        video = enlarged(video, layout, sides, (15_000, 15_000))
    (day / "vast.avi").write_bytes(video)

    for command in ("track", "redact"):
        summary = json.loads(capped(command, day, "-o", tmp_path / command, "--json").stdout)
        assert {Path(entry["file"]).name for entry in summary["failed"]} == {*vast_photos(), "heavy.jpg", "vast.avi"}
        assert [entry for entry in summary["failed"] if "over the limit" not in entry["cause"]] == []


def test_ordinary_footage_of_any_shape_fits(capped, chat, tmp_path):
    (day := tmp_path / "day").mkdir()
    photo = Image.open(min(chat.glob("*.jpg")))
    for number, size in enumerate([(8000, 6000), (1, 1), (20_000, 2), (3, 5000)]):
        photo.resize(size, Image.Resampling.NEAREST).save(day / f"{number}.jpg")
    (day / "4.ppm").write_bytes(small("PPM").replace(b"P6\n", b"P6\n# A comment\n"))
    for size in ("3840x2160", "2x2", "4000x2"):
        ffmpeg("-loop", 1, "-i", photo.filename, "-s", size, "-frames:v", 2, "-c:v", "mpeg4", day / f"{size}.mp4")
    summary = json.loads(capped("track", day, "-o", tmp_path / "study", "--json", status=0).stdout)
    assert summary["companions"] + summary["passers_by"] == 2


def test_deep_folders_are_refused_and_loops_of_links_are_followed_once(capped, chat, tmp_path):
    day = tmp_path / "day"
    for depth, photo in zip((64, 65), sorted(chat.glob("*.jpg")), strict=False):
        (folder := day.joinpath(*"d" * depth)).mkdir(parents=True)
        shutil.copy(photo, folder)
    (day / "d" / "up").symlink_to(day)
    (day / "self").symlink_to("self")
    summary = json.loads(capped("track", day, "-o", tmp_path / "study", "--json").stdout)
    assert [recording["photos"] for recording in summary["recordings"]] == [1]
    assert "limit of 64 folders" in summary["failure"]


@pytest.mark.parametrize(
    ("piece", "times", "cause"),
    [
        (b"1,", 5_000_000, "limit of 64 kB"),
        (b"\n", 5_000_001, "limit of 5 million rows"),
        (b'"' + b"1,1,1,1,1,1\n" * 10_000, 1, "quotation mark"),
    ],
    ids=["row", "rows", "quote"],
)
def test_endless_text_is_refused(capped, chat, tmp_path, piece, times, cause):
    (text := tmp_path / "boxes.txt").write_bytes(piece * times)
    assert cause in capped("eval", text, "--truth", chat / "gt.txt").stderr


def test_a_cameras_vast_or_nested_side_files_are_refused(capped, tmp_path):
    with (sensecam(tmp_path / "revue", "", [1]) / "DATA" / "SENSOR.CSV").open("wb") as file:
        file.truncate(3 << 30)
    assert "limit of 200 MB" in capped("scan", tmp_path / "revue").stderr
    (core := tmp_path / "core").mkdir()
    ffmpeg("-f", "lavfi", "-i", "color=s=64x48:d=0.2", "-c:v", "mpeg4", core / "world.mp4")
    for depth, notice in ((50_000_000, "limit of 1 MB"), (1_000_000, "does not tell when")):
        (core / "info.player.json").write_bytes(b"[" * depth)
        assert notice in capped("scan", core, status=0).stdout


def test_a_vast_text_file_is_refused_unread(capped, chat, tmp_path):
    with (text := tmp_path / "boxes.txt").open("wb") as file:
        file.truncate(3 << 30)
    assert "limit of 500 MB" in capped("track", chat, "-o", tmp_path / "study", "--detections", text).stderr
    assert "limit of 500 MB" in capped("redact", chat, "-o", tmp_path / "safe", "--boxes", text).stderr
