"""`egotrack redact`, judged by what it writes, as Pillow and FFmpeg read it."""

import csv
import io
import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps
from scipy.ndimage import binary_dilation, binary_opening, gaussian_filter
from skimage import data

from sample.portraits import COLLINS, HOPPER

MASK_RGB = (72, 120, 168)
FACE = (180, 75, 90, 100)  # In the astronaut's portrait.
Tag, Directory = ExifTags.Base, ExifTags.IFD


@pytest.fixture(scope="module")
def standard(shared):
    return ("--models", shared / "models")


@pytest.fixture(scope="module")
def portrait():
    return Image.fromarray(data.astronaut()).crop((0, 0, 480, 320))


@pytest.fixture(scope="module")
def clip(portrait, tmp_path_factory):
    """Two seconds at ten frames a second, with sound, a time and a place."""
    folder = tmp_path_factory.mktemp("clip")
    portrait.save(folder / "a.png")
    tags = ("-metadata", "creation_time=2024-06-01T10:01:00Z", "-metadata", "location=+41.4000+002.1000/")
    sources = ("-loop", 1, "-r", 10, "-i", folder / "a.png", "-f", "lavfi", "-i", "sine")
    return encode(folder / "a.mp4", *sources, "-t", 2, *tags)


def encode(file, *arguments):
    codec = ("-c:v", "mpeg4", "-q:v", 2, "-pix_fmt", "yuv420p")
    subprocess.run(["ffmpeg", "-v", "error", *map(str, (*arguments, *codec, file))], check=True)
    return file


def probe(video):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_frames", video]
    return json.loads(subprocess.check_output(command))


def times(video):
    return [float(frame["pts_time"]) for frame in probe(video)["frames"] if frame["media_type"] == "video"]


def frames(video, size=(320, 480)):
    command = ["ffmpeg", "-v", "error", "-i", video, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    return np.frombuffer(subprocess.check_output([*command, "-"]), np.uint8).reshape(-1, *size, 3)


def pixels(file):
    return np.asarray(ImageOps.exif_transpose(Image.open(file)).convert("RGB"))


def mask_of(picture):
    return (np.abs(picture.astype(int) - MASK_RGB) < 20).all(axis=-1)


def masked(picture, box):
    left, top, width, height = map(round, box)
    return mask_of(picture[max(top, 0) : top + height, max(left, 0) : left + width]).mean()


def psnr_outside(before, after):
    outside = ~binary_dilation(binary_opening(mask_of(after)), iterations=6)
    assert outside.mean() > 0.5
    return 10 * np.log10(255**2 / (np.square(before.astype(float) - after)[outside].mean() + 1e-9))


def names_in(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


def faces_by_person(scene, output):
    """The masked share of each labelled face."""
    photos, shares = sorted(output.glob("*.jpg")), {}
    for frame, person, *box in np.loadtxt(scene / "gt.txt", delimiter=",", usecols=range(6)):
        shares.setdefault(person, []).append(masked(pixels(photos[int(frame) - 1]), box))
    return shares


def test_a_photo_keeps_its_time_and_colours_and_loses_all_else(egotrack, portrait, tmp_path):
    exif, profile, original = (
        Image.Exif(),
        ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        io.BytesIO(),
    )
    exif[Tag.Artist] = "secret"
    exif.get_ifd(Directory.Exif).update({Tag.DateTimeOriginal: "2024:06:01 12:00:00", Tag.OffsetTimeOriginal: "+02:00"})
    exif.get_ifd(Directory.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    portrait.resize((96, 64)).save(original, "JPEG")
    exif.get_ifd(Directory.Exif)[Tag.MakerNote] = original.getvalue()
    photo, safe = tmp_path / "a.jpg", tmp_path / "safe.jpg"
    portrait.save(photo, exif=exif, icc_profile=profile, comment="secret", xmp=b"secret")
    photo.write_bytes(photo.read_bytes() + original.getvalue())  # As phones append previews.

    summary = egotrack.json("redact", photo, "-o", safe)
    assert masked(pixels(safe), FACE) == 1 and psnr_outside(pixels(photo), pixels(safe)) >= 38
    assert safe.read_bytes().count(b"\xff\xd8\xff") == 1 and b"secret" not in safe.read_bytes()
    assert Image.open(safe).info["icc_profile"] == profile and safe.stat().st_mtime == photo.stat().st_mtime
    tags = Image.open(safe).getexif()
    assert tags.get_ifd(Directory.Exif) == {
        Tag.DateTimeOriginal: "2024:06:01 12:00:00",
        Tag.OffsetTimeOriginal: "+02:00",
    }
    assert Directory.GPSInfo not in tags
    assert any("bundled" in notice for notice in summary["notices"])

    # The sheet shows the masked picture, here as a whole.
    assert summary["sheet"] == str(tmp_path / "safe.check.jpg") and mask_of(pixels(summary["sheet"])).mean() > 0.05
    egotrack("redact", photo, "-o", safe, "--keep-location")
    assert Image.open(safe).getexif().get_ifd(Directory.GPSInfo) == {ExifTags.GPS.GPSLatitudeRef: "N"}


def test_every_orientation_and_kind_of_file_comes_out_upright(egotrack, portrait, tmp_path):
    source, safe = tmp_path / "Día 1 写真", tmp_path / "out%03d"
    source.mkdir()
    turn = Image.Transpose
    undoing = [None, None, turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    for orientation, undo in enumerate([*undoing, turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]):
        exif = Image.Exif()
        exif[Tag.Orientation] = orientation
        stored = portrait if undo is None else portrait.transpose(undo)
        for kind in ("jpg", "png", "webp", "tif") if orientation == 6 else ("jpg",):
            stored.save(source / f"{orientation}%d.{kind}", exif=exif, quality=95 if kind != "tif" else None)
    egotrack("redact", source, "-o", safe)
    assert len(names_in(safe)) == 12 and "6%d.tif.png" in names_in(safe)
    for copy in safe.iterdir():
        assert masked(pixels(copy), FACE) == 1 and psnr_outside(np.asarray(portrait), pixels(copy)) > 30, copy


def test_real_formats_keep_their_pixels_and_profiles(egotrack, shared, standard, tmp_path):
    formats = shared / "data" / "formats"
    egotrack("redact", formats / "pixel-formats", "-o", tmp_path / "safe", *standard)
    for name in ("alpha.png", "grey16.png", "grey.jpg", "chroma444.jpg"):
        assert Image.open(tmp_path / "safe" / name).mode == Image.open(formats / "pixel-formats" / name).mode
    for name in ("progressive.jpg", "palette.png", "cmyk.jpg", "odd_size.jpg", "lossy.webp"):
        assert psnr_outside(pixels(formats / "pixel-formats" / name), pixels(tmp_path / "safe" / name)) >= 38, name
    egotrack("redact", formats / "heic" / "arrow.heic", "-o", tmp_path)
    profile = Image.open(tmp_path / "arrow.jpg").info["icc_profile"]
    assert profile in (formats / "heic" / "arrow.heic").read_bytes()


def test_faces_that_are_cut_tiny_turned_or_fill_the_picture(egotrack, portrait, standard, tmp_path):
    left, top, width, height = FACE
    tiny = Image.new("RGB", (2400, 1400), "grey")
    tiny.paste(portrait.reduce(8), (1170, 900))
    cases = {
        "top": (portrait.crop((0, 95, 480, 320)), (left, 0, width, 80)),
        "bottom": (portrait.crop((0, 0, 480, 125)), (left, top, width, 50)),
        "left": (portrait.crop((215, 0, 480, 320)), (0, top, 55, height)),
        "right": (portrait.crop((0, 0, 235, 320)), (left, top, 55, height)),
        "filling": (portrait.crop((left, top, left + width, top + height)).resize((900, 1000)), (0, 0, 900, 1000)),
        "turned": (portrait.transpose(Image.Transpose.ROTATE_270), (320 - top - height, left, height, width)),
        "tiny": (tiny, (1170 + left / 8, 900 + top / 8, width / 8, height / 8)),
    }
    (tmp_path / "in").mkdir()
    for name, (picture, _) in cases.items():
        picture.save(tmp_path / "in" / f"{name}.jpg", quality=95)
    egotrack("redact", tmp_path / "in", "-o", tmp_path / "safe", *standard)
    for name, (_, box) in cases.items():
        assert masked(pixels(tmp_path / "safe" / f"{name}.jpg"), box) > 0.97, name


def test_the_disc_of_a_fisheye_picture_is_no_face(egotrack, shared, standard, tmp_path):
    table = shared / "data" / "video" / "ego-egolife-table" / "video.mp4"
    egotrack(
        "redact", encode(tmp_path / "a.mp4", "-ss", 54, "-i", table, "-t", 0.7), "-o", tmp_path / "b.mp4", *standard
    )
    assert mask_of(frames(tmp_path / "b.mp4", (720, 720))[::4]).mean() < 0.2


def test_a_head_without_a_face_and_whole_bodies(egotrack, shared, standard, tmp_path):
    street = shared / "data" / "video" / "many-tud-campus"
    picture = frames(street / "video.mp4", (480, 640))[0].copy()
    rows = np.loadtxt(street / "gt.txt", delimiter=",", dtype=float)
    left, top, width, height = body = max(rows[rows[:, 0] == 1, 2:6], key=lambda box: box[3]).astype(int)
    head = (left + width // 2 - height // 16, top, height // 8, height // 7)
    upper = np.s_[top - 10 : top + height // 6, left : left + width]
    picture[upper] = gaussian_filter(picture, (6, 6, 0))[upper]
    Image.fromarray(picture).save(tmp_path / "a.png")
    redact = ("redact", tmp_path / "a.png", "-o", tmp_path / "safe.png")
    egotrack(*redact, *standard)
    assert masked(pixels(tmp_path / "safe.png"), head) > 0.7 > masked(pixels(tmp_path / "safe.png"), body)
    egotrack(*redact, "--bodies", *standard)
    assert masked(pixels(tmp_path / "safe.png"), body) > 0.9
    assert "faces only" in egotrack.refusal(*redact, "--bodies", status=2)


def test_a_video_keeps_its_sound_times_and_turn(egotrack, clip, tmp_path):
    uneven = "select='lt(t,1)+not(mod(n,3))',transpose=1"
    stored = encode(tmp_path / "stored.mp4", "-i", clip, "-vf", uneven, "-fps_mode", "vfr", "-map_metadata", 0)
    turned, safe = tmp_path / "50%.mp4", tmp_path / "safe.mp4"
    copy = ["-c", "copy", "-map_metadata", "0", "-metadata", "creation_time=2024-06-01T10:01:00Z", turned]
    subprocess.run(["ffmpeg", "-v", "error", "-display_rotation", "90", "-i", stored, *copy], check=True)
    assert "location" in probe(turned)["format"]["tags"]

    assert "Voices remain" in egotrack("redact", turned, "-o", safe).stdout
    assert times(safe) == pytest.approx(times(turned), abs=0.001)
    assert all(masked(frame, FACE) == 1 for frame in frames(safe))
    assert min(map(psnr_outside, frames(turned), frames(safe))) >= 38
    written = probe(safe)
    assert [stream["codec_type"] for stream in written["streams"]] == ["video", "audio"]
    assert written["format"]["tags"]["creation_time"].startswith("2024-06-01T10:01:00")
    assert b"+41.4" not in safe.read_bytes() and "location" not in written["format"]["tags"]

    assert not egotrack.json("redact", turned, "-o", safe, "--no-sound")["voices_remain"]
    assert len(probe(safe)["streams"]) == 1


def test_a_face_is_covered_before_through_and_after_the_frames_that_show_it(egotrack, clip, tmp_path):
    lost = "drawbox=c=gray:t=fill:enable='lt(n,3)+between(n,8,11)+gt(n,16)'"
    egotrack("redact", encode(tmp_path / "miss.mp4", "-i", clip, "-vf", lost, "-an"), "-o", tmp_path / "safe.mp4")
    assert [masked(frame, FACE) for frame in frames(tmp_path / "safe.mp4")] == [1] * 20


def test_a_face_in_a_single_frame_is_found_whatever_the_threads(egotrack, clip, standard, tmp_path):
    flash = encode(tmp_path / "flash.mp4", "-i", clip, "-vf", "drawbox=160:10:150:190:gray:fill:enable='n-9'", "-an")
    for threads in (1, 3):
        egotrack("redact", flash, "-o", tmp_path / f"{threads}.mp4", "--threads", threads, *standard)
    assert masked(frames(tmp_path / "1.mp4")[9], FACE) == 1
    assert np.array_equal(frames(tmp_path / "1.mp4"), frames(tmp_path / "3.mp4"))


@pytest.mark.parametrize("style", ["blur", "pixels"])
def test_blur_and_pixels_come_with_a_warning(egotrack, clip, tmp_path, style):
    done = egotrack("redact", clip.with_suffix(".png"), "-o", tmp_path / "safe.png", "--mask", style)
    before, after = (
        pixels(file)[75:175, 180:270].astype(int) for file in (clip.with_suffix(".png"), tmp_path / "safe.png")
    )
    assert np.abs(np.diff(after, axis=0)).mean() < 0.3 * np.abs(np.diff(before, axis=0)).mean()
    assert np.abs(after.mean() - before.mean()) < 20 and "may be known" in done.stdout


def test_nothing_that_was_not_processed_reaches_the_output(egotrack, clip, portrait, tmp_path):
    source, safe = tmp_path / "card", tmp_path / "safe"
    (source / "thumbs").mkdir(parents=True)
    for name in ("a.jpg", "thumbs/a.jpg", "a.gif"):
        portrait.save(source / name)
    whole = encode(tmp_path / "whole.mp4", "-i", clip, "-g", 1, "-movflags", "+faststart").read_bytes()
    damaged = {"cut.jpg": (source / "a.jpg").read_bytes()[:4000], "zero.jpg": b"", "lost.mp4": clip.read_bytes()[:9000]}
    for name, content in (damaged | {"a.mp4": whole[: len(whole) // 4], "gps.csv": b"41.4"}).items():
        (source / name).write_bytes(content)

    summary = egotrack.json("redact", source, "-o", safe, status=1)
    assert names_in(safe) == ["a.jpg", "a.mp4"] and summary["sheet"] == f"{safe}.check.jpg"
    assert [entry["file"] for entry in summary["failed"]] == sorted(damaged)
    assert [entry["file"] for entry in summary["partial"]] == ["a.mp4"]
    assert summary["skipped"] == ["a.gif", "gps.csv", "thumbs/a.jpg"]
    assert {masked(frame, FACE) for frame in frames(safe / "a.mp4")} == {1}
    assert "cut short" in egotrack.refusal("redact", source / "cut.jpg", "-o", tmp_path / "cut.jpg")
    assert not (tmp_path / "cut.jpg").exists()


def test_the_input_is_never_overwritten(egotrack, portrait, tmp_path):
    source, linked = tmp_path / "in", tmp_path / "linked"
    source.mkdir(), linked.mkdir()
    portrait.save(source / "a.jpg")
    (linked / "a.jpg").symlink_to(source / "a.jpg")
    original = (source / "a.jpg").read_bytes()
    for arguments in (
        (source / "a.jpg", "-o", source / ".." / "in" / "a.jpg"),
        (source / "a.jpg", "-o", source),
        (source / "a.jpg", "-o", tmp_path / "b.jpg", "--sheet", source / "a.jpg"),
        (source, "-o", source),
        (source, "-o", source / "safe"),
        (source, "-o", tmp_path),
        (linked, "-o", source),
    ):
        egotrack.refusal("redact", *arguments, status=2)
    assert names_in(tmp_path) == ["in/a.jpg", "linked/a.jpg"] and (source / "a.jpg").read_bytes() == original


def test_a_full_disk_leaves_no_part_of_a_file(egotrack, clip, tmp_path):
    limited = ["bash", "-c", 'trap "" XFSZ; ulimit -f 20; exec "$@"', "-", egotrack.program]
    done = subprocess.run(
        [*limited, "redact", clip, "-o", tmp_path / "safe.mp4"], env=egotrack.env, capture_output=True
    )
    assert done.returncode == 1 and b"safe.mp4" in done.stderr and names_in(tmp_path) == []


def test_extra_boxes_are_masked_and_a_mistake_in_them_is_refused(egotrack, clip, tmp_path):
    boxes, safe = tmp_path / "boxes.csv", tmp_path / "safe.mp4"
    header = "Missed\n\nFile;Frame;Last frame;Start (s);End (s);Left;Top;Width;Height\n"
    boxes.write_text(header + "A.MP4;3;5;;;400;240;60;60\n;;;1,05;1,2;400;240;60;60\n", "utf-16")
    egotrack("redact", clip, "-o", safe, "--boxes", boxes)
    covered = [number for number, frame in enumerate(frames(safe), 1) if masked(frame, (400, 240, 60, 60)) > 0.95]
    assert covered == [3, 4, 5, 11, 12, 13]
    safe.unlink()
    for row, cause in {
        "b.mp4;1;;;;1;1;9;9": "no file called",
        ";21;;;;1;1;9;9": "from 1 to 20",
        ";1;;;;500;1;9;9": "480x320",
        ";1;;;;1;1;-9;9": "empty",
        ";one;;;;1;1;9;9": "not a number",
    }.items():
        boxes.write_text(header + row)
        line = egotrack.refusal("redact", clip, "-o", safe, "--boxes", boxes)
        assert "line 4" in line and cause in line and not safe.exists()


def test_keep_spares_the_person_in_the_photo_and_nobody_else(egotrack, chat, clip, tmp_path):
    egotrack("redact", chat, "-o", tmp_path / "safe", "--keep", HOPPER.file)
    shares = faces_by_person(chat, tmp_path / "safe")
    assert max(shares[HOPPER.number]) < 0.1 and min(shares[COLLINS.number]) > 0.95

    assert egotrack.json("redact", clip, "-o", tmp_path / "a.mp4", "--keep", COLLINS.file)["kept_frames"] == 20
    assert all(masked(frame, FACE) < 0.1 for frame in frames(tmp_path / "a.mp4"))
    assert "never recognised" in egotrack("redact", clip, "-o", tmp_path / "a.mp4", "--keep", HOPPER.file).stdout
    assert all(masked(frame, FACE) == 1 for frame in frames(tmp_path / "a.mp4"))

    Image.new("RGB", (200, 200), "grey").save(tmp_path / "blank.jpg")
    keep = ("redact", clip, "-o", tmp_path / "b.mp4", "--keep")
    assert "several people" in egotrack.refusal(*keep, min(chat.glob("*.jpg")))
    assert "no clear face" in egotrack.refusal(*keep, tmp_path / "blank.jpg")
    assert "--study" in egotrack.refusal(*keep, "Anna", status=2)


def test_a_study_gives_names_and_exclusions(egotrack, chat, chat_study, tmp_path):
    study, moved, safe = shutil.copytree(chat_study, tmp_path / "study"), tmp_path / "moved", tmp_path / "safe"
    with (study / "sightings.csv").open(encoding="utf-8-sig") as table:
        on_the_right = max(csv.DictReader(table), key=lambda row: float(row["left"]))["person"]
    egotrack("people", study, "name", on_the_right, "Grace")
    shutil.copytree(chat, moved)
    redact = ("redact", moved, "-o", safe, "--study", study)
    egotrack(*redact, "--keep", "grace")
    shares = faces_by_person(chat, safe)
    assert max(shares[HOPPER.number]) < 0.1 and min(shares[COLLINS.number]) > 0.95
    assert "nobody" in egotrack.refusal(*redact, "--keep", "Anna", status=2)

    photos = sorted(photo.name for photo in chat.glob("*.jpg"))
    egotrack("exclude", study, chat / photos[2])
    (moved / photos[2]).rename(moved / "renamed.jpg")
    shutil.copy(chat / photos[2], moved)
    assert egotrack.json(*redact)["excluded_frames"] == 2
    assert names_in(safe) == photos[:2] + photos[3:]


def test_a_stretch_that_a_study_excludes_is_cut_from_a_video(egotrack, clip, tmp_path):
    study, safe = tmp_path / "study", tmp_path / "safe.mp4"
    egotrack("track", clip, "-o", study)
    egotrack("people", study, "name", 1, "Eileen")
    egotrack("exclude", study, clip, "--from", "0:01", "--to", "0:02")
    summary = egotrack.json("redact", clip, "-o", safe, "--study", study, "--keep", "Eileen")
    assert (summary["frames"], summary["excluded_frames"], summary["kept_frames"]) == (10, 10, 10)
    assert [float(stream["duration"]) for stream in probe(safe)["streams"]] == pytest.approx([1, 1], abs=0.06)


def number_on_the_right(study):
    with (study / "sightings.csv").open(encoding="utf-8-sig") as table:
        return max(csv.DictReader(table), key=lambda row: float(row["left"]))["person"]


def test_another_photo_at_a_known_path_is_not_taken_for_the_studys(egotrack, chat, tmp_path):
    card, study, safe = tmp_path / "card", tmp_path / "study", tmp_path / "safe"
    card.mkdir()
    size = 200_000

    def fill_card(day, mirrored):
        for number, photo in enumerate(sorted(chat.glob("*.jpg"))[:3]):
            exif, file = Image.Exif(), card / f"{number}.jpg"
            exif.get_ifd(Directory.Exif)[Tag.DateTimeOriginal] = f"2024:06:0{day} 12:0{number}:00"
            (ImageOps.mirror if mirrored else Image.Image.copy)(Image.open(photo)).save(file, exif=exif)
            os.truncate(file, size)  # Only the time tells the two cards apart.

    def right_is_masked():
        egotrack("redact", card, "-o", safe, "--study", study, "--keep", person)
        return [mask_of(pixels(photo)[:, 320:]).mean() > 0.08 for photo in sorted(safe.iterdir())]

    fill_card(1, mirrored=False)
    egotrack("track", card, "-o", study)
    person = number_on_the_right(study)
    assert right_is_masked() == [False] * 3
    fill_card(2, mirrored=True)
    assert right_is_masked() == [True] * 3


def test_only_its_own_copies_are_replaced(egotrack, portrait, tmp_path):
    card, tuesday, study = tmp_path / "card", tmp_path / "tue", tmp_path / "study"
    card.mkdir(), tuesday.mkdir()
    portrait.save(card / "a.jpg")
    portrait.reduce(2).save(tuesday / "b.jpg")
    original = (tuesday / "b.jpg").read_bytes()
    for source in (card, card / "a.jpg", card):
        egotrack("redact", source, "-o", tuesday)
    portrait.save(card / "b.jpg")
    assert "b.jpg exists" in egotrack.refusal("redact", card, "-o", tuesday, status=2)
    sheet = ("--sheet", tuesday / "b.jpg")
    assert "--sheet" in egotrack.refusal("redact", card, "-o", tmp_path / "safe", *sheet, status=2)
    assert (tuesday / "b.jpg").read_bytes() == original

    egotrack("track", tuesday, "-o", study)
    assert "footage of" in egotrack.refusal("redact", card / "a.jpg", "-o", tuesday, "--study", study, status=2)


def test_a_stripped_study_is_refused(egotrack, chat, chat_study, tmp_path):
    study = shutil.copytree(chat_study, tmp_path / "study")
    egotrack("strip", study)
    assert "stripped" in egotrack.refusal("redact", chat, "-o", tmp_path / "safe", "--study", study)


def test_a_live_photo_goes_with_its_excluded_photo(egotrack, clip, portrait, tmp_path):
    card, study, safe = tmp_path / "card", tmp_path / "study", tmp_path / "safe"
    card.mkdir()
    portrait.save(card / "IMG_1.jpg"), portrait.reduce(2).save(card / "IMG_2.jpg")
    movie = encode(card / "IMG_1.mov", "-i", clip, "-t", 0.3)
    egotrack("track", card, "-o", study)
    redact = ("redact", card, "-o", safe, "--study", study)
    assert egotrack.json(*redact)["videos"] == 1
    egotrack("exclude", study, card / "IMG_1.jpg")
    egotrack(*redact)
    assert names_in(safe) == ["IMG_2.jpg"]
    assert "excludes all" in egotrack.refusal("redact", movie, "-o", tmp_path / "b.mov", "--study", study)

    Image.open(card / "IMG_1.jpg").copy().save(card / "IMG_1.jpg", quality=50)
    assert egotrack.json(*redact)["frames"] == 1
    (card / "IMG_1.jpg").unlink()
    assert egotrack.json(*redact)["frames"] == 1


def test_extra_boxes_are_counted_and_an_unknown_column_is_refused(egotrack, clip, tmp_path):
    boxes = tmp_path / "boxes.csv"
    redact = ("redact", clip.with_suffix(".png"), "-o", tmp_path / "safe.png", "--boxes", boxes)
    boxes.write_text("frame,end_frame,left,top,width,height\n1,9,1,1,9,9\n")
    assert '"end_frame"' in egotrack.refusal(*redact)
    boxes.write_text("left,top,width,height\n1,1,9,9\n20,1,9,9\n")
    assert "Added 2 boxes" in egotrack(*redact).stdout


def test_what_is_left_out_does_not_stay_from_an_earlier_run(egotrack, portrait, tmp_path):
    card, study, safe = tmp_path / "card", tmp_path / "study", tmp_path / "safe"
    card.mkdir()
    portrait.save(card / "a.jpg"), portrait.reduce(2).save(card / "b.jpg")
    egotrack("redact", card, "-o", safe)
    os.truncate(card / "b.jpg", 2000)
    sheet = tmp_path / egotrack.json("redact", card, "-o", safe, status=1)["sheet"]
    assert names_in(safe) == ["a.jpg"] and sheet.exists()
    egotrack("track", card, "-o", study, status=1)
    egotrack("exclude", study, card)
    assert "excludes all" in egotrack.refusal("redact", card, "-o", safe, "--study", study)
    assert names_in(safe) == [] and not sheet.exists()


def test_a_word_that_is_a_name_and_a_folder_is_refused(egotrack, chat_study, clip, tmp_path):
    study = shutil.copytree(chat_study, tmp_path / "study")
    egotrack("people", study, "name", 1, "Anna")
    (tmp_path / "Anna").mkdir()
    shutil.copy(COLLINS.file, tmp_path / "Anna")
    keep = ("redact", clip.with_suffix(".png"), "-o", "safe.png", "--study", study, "--keep")
    assert "./Anna" in egotrack.refusal(*keep, "Anna", status=2, cwd=tmp_path)
    assert egotrack.json(*keep, "./Anna", cwd=tmp_path)["kept_frames"] == 1


def test_keep_spares_someone_in_a_single_photo(egotrack, chat, tmp_path):
    for kept, side in ((COLLINS, 0), (HOPPER, 1)):
        egotrack("redact", min(chat.glob("*.jpg")), "-o", tmp_path / "safe.jpg", "--keep", kept.file)
        halves = [half.mean() for half in np.hsplit(mask_of(pixels(tmp_path / "safe.jpg")), 2)]
        assert halves[side] < 0.02 and halves[1 - side] > 0.08


def test_a_time_lapse_is_excluded_on_the_clock_it_was_tracked_with(egotrack, clip, tmp_path):
    lapse, study = encode(tmp_path / "lapse.mp4", "-i", clip, "-t", 0.6, "-an"), tmp_path / "study"
    egotrack("track", lapse, "-o", study, "--interval", 30)
    egotrack("exclude", study, lapse, "--from", "0:50", "--to", "1:40")
    assert egotrack.json("redact", lapse, "-o", tmp_path / "a.mp4", "--study", study)["excluded_frames"] == 2
    # By playing time, this would be the whole of the video.
    egotrack("exclude", study, lapse, "--from", "0:00", "--to", "0:10")
    assert egotrack.json("redact", lapse, "-o", tmp_path / "a.mp4", "--study", study)["frames"] == 3


def test_notices_name_who_was_not_kept_and_what_no_range_can_reach(egotrack, chat_study, clip, standard, tmp_path):
    study, video = shutil.copytree(chat_study, tmp_path / "study"), encode(tmp_path / "v.mp4", "-i", clip, "-t", 0.3)
    absent = number_on_the_right(study)
    egotrack("exclude", study, "--from", "12:00", "--to", "13:00")
    redact = ("redact", video, "-o", tmp_path / "safe.mp4", "--study", study, "--keep", absent)
    text = egotrack(*redact, "--keep", COLLINS.file).stdout
    assert f"--keep {absent}: was never recognised" in text and text.count("--keep") == 1
    assert "cannot reach 1 recording" in text
    assert "other models made the study (bundled)" in egotrack(*redact, *standard).stdout


def test_linked_folders_are_read_whole_and_the_sheet_is_no_stranger(egotrack, clip, portrait, tmp_path):
    card, elsewhere, safe = tmp_path / "card", tmp_path / "elsewhere", tmp_path / "safe"
    card.mkdir(), elsewhere.mkdir()
    portrait.save(elsewhere / "a.jpg")
    encode(elsewhere / "a.mov", "-i", clip, "-t", 0.3)
    (card / "day").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(card)
    assert "also holds" not in egotrack("redact", card, "-o", safe, "--sheet", safe / "check.jpg").stdout
    assert names_in(safe) == ["check.jpg", "day/a.jpg", "day/a.mov"]
