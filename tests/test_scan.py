"""`egotrack scan`: what the cameras' files are taken for, and on which clock."""

import csv
import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.cards import GRAVITY, NOON, every, narrative_paths, photo, sensecam, sensors, stream


@pytest.fixture
def scan(egotrack):
    def run(*arguments, zone="UTC", **options):
        return egotrack.json("scan", *arguments, env={"TZ": zone, "EGOTRACK_MODELS": "missing"}, **options)

    return run


def read(summary, *fields):
    """Of the files that would be read, in the order that they are listed."""
    values = [tuple(file[field] for field in fields) for file in summary["files"] if "recording" in file]
    return values if len(fields) > 1 else [value for (value,) in values]


def recordings(summary):
    return {recording["name"]: recording["photos"] for recording in summary["recordings"]}


def iso(times, zone=""):
    return [time.isoformat() + zone for time in times]


def video(file, *options, seconds=1):
    file.parent.mkdir(parents=True, exist_ok=True)
    source = ["-f", "lavfi", "-i", f"testsrc2=s=64x48:r=10:d={seconds}", "-c:v", "mpeg4", "-movflags", "+faststart"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *options, file], check=True)
    return file


# The shared samples


def test_every_row_of_the_format_samples(scan, shared):
    samples = (shared / "data" / "formats").resolve()
    with (samples / "expected.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    # The Narrative samples repeat the same photos in three layouts, which are copies if they are scanned together.
    cards = {Path(*Path(row["file"]).parts[: 2 if "narrative" in row["file"] else 1]) for row in rows}
    files = {file["file"]: file for card in cards for file in scan(samples / card)["files"]}

    assert len(rows) > 90
    # The table is a pixel out here. The file's header, libheif's picture and FFmpeg all have this height.
    next(row for row in rows if row["file"] == "heic/IMG_5195.HEIC")["upright_height"] = "3313"
    for row in rows:
        file = files[str(samples / row["file"])]
        turn = "+".join(["mirror"] * file["mirrored"] + [str(file["turn"])]).removesuffix("+0")
        found = [file["role"], str(file["width"]), str(file["height"]), turn]
        assert found == [row[name] for name in ("role", "upright_width", "upright_height", "turn_clockwise")], row
        assert ("recording" in file) == (row["role"] in ("photo", "video")), row
        if row["duration_s"]:
            assert file["length_s"] == pytest.approx(float(row["duration_s"]), abs=0.002), row
        if "recording" not in file:
            continue
        assert file["frames"] == int(row["frames"]), row
        assert (file["time_origin"] or "") == row["time_source"], row
        if row["capture_time"]:
            time, expected = datetime.fromisoformat(file["time"]), datetime.fromisoformat(row["capture_time"])
            assert time.utcoffset() == expected.utcoffset(), row
            assert abs(time - expected) <= timedelta(milliseconds=1 if row["role"] == "video" else 0), row
        else:
            assert file["time_source"] in ("none", "elapsed", "file", "neighbours"), row


# Cameras


@pytest.mark.parametrize("layout", ["early", "later", "storage"])
def test_a_narrative_clip_is_in_utc_and_is_turned_once(scan, tmp_path, layout):
    times = every(30, 5, datetime(2015, 3, 1, 23, 59))
    facing_up = [10, -20, 1000]
    for utc, reading, orientation in zip(times, [*GRAVITY.values(), facing_up], [1, 6, 3, 8, 8], strict=True):
        file, beside = narrative_paths(tmp_path, layout, utc)
        photo(file, orientation=orientation if layout == "later" else None)
        sensors(beside, reading)
    summary = scan(tmp_path, "--zone", "america/new york")
    assert read(summary, "turn", "width") == [(0, 64), (90, 48), (180, 64), (270, 48), (270, 48)]
    assert read(summary, "time") == iso(every(30, 5, datetime(2015, 3, 1, 18, 59)), "-05:00")
    assert (summary["recordings"][0]["camera"], summary["skipped"], summary["notices"]) == (
        "Narrative Clip",
        {"log": 5},
        [],
    )
    assert "this computer's, UTC+09:00" in scan(tmp_path, zone="JST-9")["notices"][0]
    assert read(scan(file), "time") == [iso(times, "+00:00")[-1]]


def test_a_broken_sensor_file_is_named_and_its_photo_keeps_the_turn_before(scan, tmp_path):
    texts = ['\ufeffClip\n{"META": {"ACC_DATA": {"Samples": [["990", 0, 0]]}}}', '{"acc_data": {"sam', '{"a":' * 5000]
    for utc, text in zip(every(30, 3), texts, strict=True):
        file, beside = narrative_paths(tmp_path, "storage", utc)
        photo(file)
        beside.write_text(text)
    summary = scan(tmp_path, status=1)
    assert read(summary, "turn") == [180] * 3
    assert ["not valid JSON" in summary["failed"][0]["cause"], "limit" in summary["failed"][1]["cause"]] == [True] * 2


def test_an_autographer_counts_each_photo_once(scan, tmp_path):
    hour, table = tmp_path / "DATA" / "2024_06_01" / "12", "#Version 33A. ,#FileFormatVersion 0.2\n#dt ,id ,sz\n"
    for number, time in enumerate(every(30, 4)):
        shot = f"B{number:08}_21I88H_{time:%Y%m%d_%H%M%S}"
        table += f"{time.isoformat()}+0000,{shot},4014\n"
        if number < 3:
            photo(hour / f"{shot}E.JPG", time - timedelta(seconds=1) if number else None)
            photo(hour / "640_480" / f"{shot}4.jpg", time)
            photo(hour / f"{shot}2.jpg")
    (tmp_path / "DATA" / "image_table.txt").write_text(table)
    summary = scan(tmp_path)
    assert read(summary, "time", "time_origin") == [
        ("2024-06-01T12:00:00", "image_table.txt"),
        ("2024-06-01T12:00:29", "exif"),
        ("2024-06-01T12:00:59", "exif"),
    ]
    assert summary["skipped"] == {"thumbnail": 6, "log": 1}
    assert "1 is missing" in summary["notices"][0]
    reordered = [";".join(["", *reversed(row.split(","))]) for row in table.splitlines()]
    (tmp_path / "DATA" / "image_table.txt").write_text("\n".join(reordered))
    assert scan(tmp_path) == summary


def test_a_sensecam_passes_midnight_and_garbled_lines(scan, tmp_path):
    log = (
        b"RTC,2006,11,20,23,59,10\nACC,23,59,20,1,2,3\nCAM,23,59,20,00000001.JPG,P\n"
        b'CA\xff\0\0"M,23,5\nCAM,03,59,30,00000002.JPG,P\nCAM,23,59,40,00000003.JPG,P\n'
        b"CAM,00,00,00,00000004.JPG,P\nCAM,00,00,20,00000005.JPG,P\n"
        b"RTC,2006,11,23,9,0,0\nCAM,9,0,5,00000006.JPG,P\nCAM,09,00"
    )
    summary = scan(sensecam(tmp_path, log, [1, 2, 3, 5, 6]))
    assert read(summary, "time", "time_source") == [
        ("2006-11-20T23:59:20", "log"),
        ("2006-11-20T23:59:30", "neighbours"),
        ("2006-11-20T23:59:40", "log"),
        ("2006-11-21T00:00:20", "log"),
        ("2006-11-23T09:00:05", "log"),
    ]
    assert "1 is missing, such as 00000004" in summary["notices"][0]
    part = scan(tmp_path / "DATA" / "H00" / "M00")
    assert (read(part, "time"), part["notices"]) == (read(summary, "time"), [])


@pytest.mark.parametrize(
    ("spelling", "between", "encoding"),
    [
        ("%Y/%m/%d %H:%M:%S", ",", "ascii"),
        ("%d.%m.%Y %H:%M:%S", ";", "utf-8-sig"),
        ("%m/%d/%Y %I:%M:%S %p", "\t", "utf-16"),
        ("%d-%b-%y %H:%M:%S", "|", "ascii"),
        ("%Y-%m-%dT%H:%M:%S", " ", "ascii"),
    ],
)
def test_a_revues_log_is_read_as_spreadsheets_save_it(scan, tmp_path, spelling, between, encoding):
    times = every(30, 3, datetime(2010, 5, 20, 15, 28))
    rows = [between.join(["", "cam", f'"{time:{spelling}}"', f"{n:08}.jpg", "P"]) for n, time in enumerate(times)]
    log = "\r\n\r\n".join(["My log, day 1", *rows]).encode(encoding)
    assert read(scan(sensecam(tmp_path, log, range(3))), "time") == iso(times)


@pytest.mark.parametrize(("time", "cause"), [("05/10/2010 15:28:00", "year first"), ("2010-05-10 15:28", "seconds")])
def test_a_log_that_cannot_be_trusted_is_named(scan, tmp_path, time, cause):
    [failed] = scan(sensecam(tmp_path, f"CAM,{time},00000001.JPG,P\n", [1]), status=1)["failed"]
    assert failed["file"].endswith("SENSOR.CSV") and cause in failed["cause"]


def test_a_phones_folder(scan, tmp_path):
    photo(tmp_path / "IMG_0001.jpg", NOON, zone="+02:00")
    photo(tmp_path / "PXL_20240601_100030250.jpg")
    photo(tmp_path / f"{int(datetime(2024, 6, 1, 10, 1, tzinfo=UTC).timestamp())}500.jpg")
    photo(tmp_path / "edit.jpg", xmp=b"<r><xmp:CreateDate>2024-06-01T11:01:30+01:00</xmp:CreateDate></r>")
    for name in ["IMG_0001.MOV", "IMG_0001.DNG", "alone.dng", "._IMG_0001.jpg", "GL010001.LRV", "GH010001.THM"]:
        (tmp_path / name).touch()
    summary = scan(tmp_path, zone="America/Lima")
    assert [time[11:] for time in read(summary, "time")] == [
        f"12:{time}+02:00" for time in ["00:00", "00:30.250", "01:00.500", "01:30"]
    ]
    assert summary["skipped"] == dict.fromkeys(["thumbnail", "proxy", "moving-photo", "unread", "hidden", "other"], 1)


def test_a_long_video_is_footage_although_a_photo_has_its_name(scan, tmp_path):
    for name, seconds in [("moment", 3), ("walk", 11)]:
        video(photo(tmp_path / "card" / f"{name}.jpg").with_suffix(".mp4"), seconds=seconds)
    summary = scan(tmp_path / "card")
    assert (recordings(summary), summary["skipped"]) == ({"card": 2, "walk": 110}, {"moving-photo": 1})


# Trees


def test_a_week_of_one_camera_is_one_recording_however_it_is_filed(scan, tmp_path):
    for day in range(7):
        for number, time in enumerate(every(30, 30, NOON + timedelta(days=day))):
            photo(
                tmp_path / "week" / f"day {day}" / ("blurred" if number % 7 in (1, 2, 5) else "") / f"{number}.jpg",
                time,
            )
    assert recordings(scan(tmp_path / "week")) == {"week": 210}


def test_cameras_that_were_worn_at_once_stay_apart(scan, tmp_path):
    for wearer, delay_s in [("anna", 0), ("ben", 11)]:
        start = NOON + timedelta(seconds=delay_s)
        stream(tmp_path / "trip" / wearer / "DCIM" / "100", every(30, 8, start))
        for time in every(30, 8, start):
            photo(tmp_path / "named" / f"{wearer}_{time:%Y%m%d_%H%M%S}.jpg")
    assert recordings(scan(tmp_path / "trip")) == {"anna": 8, "ben": 8}
    assert recordings(scan(tmp_path / "named")) == {"named-anna": 8, "named-ben": 8}

    for number, time in enumerate(every(15, 6)):
        photo(tmp_path / "mixed" / f"{number}.jpg", time, make=["GoPro", "Apple"][number % 2])
    assert recordings(scan(tmp_path / "mixed")) == {"mixed-GoPro": 3, "mixed-Apple": 3}


def test_undated_days_of_the_same_hours_stay_apart(scan, tmp_path):
    for day in ["monday", "tuesday"]:
        for time in every(31, 4):
            photo(tmp_path / day / f"{time:%H%M%S}.jpg")
    assert recordings(scan(tmp_path)) == {"monday": 4, "tuesday": 4}


# Copies


@pytest.mark.parametrize("timed", [True, False])
def test_copies_are_skipped_though_renamed_partial_or_cut_short(scan, tmp_path, timed):
    day = stream(tmp_path / "tree" / "day", every(30, 8) if timed else [None] * 8)
    (tmp_path / "tree" / "a").mkdir()
    (tmp_path / "renamed").mkdir()
    for file in day[:4]:
        shutil.copy(file, tmp_path / "tree" / "a")
        shutil.copy(file, tmp_path / "renamed" / f"holiday {file.name}")
    (tmp_path / "tree" / "a" / day[4].name).write_bytes(day[4].read_bytes()[:900])
    shutil.copy(day[0], day[0].with_stem(f"{day[0].stem} (1)"))
    summary = scan(tmp_path / "renamed", tmp_path / "tree")
    assert sorted(read(summary, "file")) == list(map(str, day))
    assert (recordings(summary), summary["skipped"]) == ({"tree": 8}, {"copy": 10})


def test_the_same_names_or_the_same_picture_at_other_times_are_no_copy(scan, tmp_path):
    still = photo(tmp_path / "still.jpg")
    for day in range(2):
        stream(tmp_path / str(day) / "day", every(30, 3, NOON + timedelta(days=day)))
        for time in every(30, 3, NOON + timedelta(days=day, hours=1)):
            shutil.copy(still, tmp_path / str(day) / "day" / f"{time:%Y%m%d_%H%M%S}.jpg")
    assert recordings(scan(tmp_path / "0" / "day", tmp_path / "1" / "day")) == {"day": 6, "day-2": 6}


def test_a_copy_of_a_video_is_skipped_and_a_namesake_is_not(scan, tmp_path):
    whole = video(tmp_path / "card" / "walk.mp4", seconds=3)
    video(tmp_path / "other" / "walk.mp4", seconds=2)
    shutil.copy(whole, tmp_path / "other" / "renamed.mp4")
    (tmp_path / "a.mp4").write_bytes(whole.read_bytes()[:-3000])
    summary = scan(tmp_path)
    assert recordings(summary) == {"walk": 30, "walk-2": 20}
    assert [file["copy_of"] for file in summary["files"] if "copy_of" in file] == [str(whole)] * 2


# Clocks


@pytest.mark.parametrize(("stated", "options"), [("+02:00", []), (None, ["--zone", "Europe/Madrid"])])
def test_photos_in_local_time_and_video_in_utc_share_a_clock(scan, tmp_path, stated, options):
    photo(tmp_path / "p1.jpg", NOON, zone=stated)
    photo(tmp_path / "p2.jpg", NOON + timedelta(minutes=2))
    video(tmp_path / "v.mp4", "-metadata", "creation_time=2024-06-01T10:01:00Z")
    summary = scan(tmp_path, *options, zone="America/Lima")
    assert [Path(file).stem for file in read(summary, "file")] == ["p1", "v", "p2"]
    assert read(summary, "time") == iso(every(60, 3), "+02:00")


@pytest.mark.parametrize(("change", "step_h"), [(datetime(2024, 3, 31, 2), 1), (datetime(2024, 10, 27, 3), -1)])
@pytest.mark.parametrize("follows", [True, False])
def test_summer_time_neither_reorders_nor_adds_time(scan, tmp_path, change, step_h, follows):
    steady = every(30, 6, change - timedelta(seconds=80))
    files = stream(tmp_path, [time + timedelta(hours=step_h * (follows and time > change)) for time in steady])
    summary = scan(tmp_path, "--zone", "Europe/Madrid")
    assert read(summary, "file") == list(map(str, files))
    assert read(summary, "time") == iso(steady, "+01:00" if step_h > 0 else "+02:00")


def test_the_days_after_a_change_of_zone_are_on_the_new_clock(scan, tmp_path):
    for day in [30, 31]:
        for utc in every(30, 3, datetime(2024, 3, day, 10)):
            photo(narrative_paths(tmp_path / "week", "storage", utc)[0])
    summary = scan(tmp_path / "week", "--zone", "Europe/Madrid")
    assert [(one["name"], one["start"]) for one in summary["recordings"]] == [
        ("week", "2024-03-30T11:00:00+01:00"),
        ("week-2024-03-31", "2024-03-31T12:00:00+02:00"),
    ]


@pytest.mark.parametrize(
    ("options", "start"),
    [
        (["--zone", "UTC+2"], "2024-06-01T12:00:00+02:00"),
        (["--zone", "-05:30"], "2024-06-01T04:30:00-05:30"),
        (["--zone", "utc"], "2024-06-01T10:00:00+00:00"),
        (["--clock-offset", "-1h30m"], "2024-06-01T10:30:00+02:00"),
        (["--clock-offset", "90"], "2024-06-01T12:01:30+02:00"),
        (["--clock-offset", "+1 day 2 min"], "2024-06-02T12:02:00+02:00"),
        (["--clock-offset=-0:00:01.5"], "2024-06-01T11:59:58.500+02:00"),
    ],
)
def test_options_as_people_type_them(scan, tmp_path, options, start):
    assert read(scan(photo(tmp_path / "a.jpg", NOON, zone="+02:00"), *options), "time") == [start]


@pytest.mark.parametrize(
    "option",
    [
        "--zone=IST",
        "--zone=Mars/Olympus",
        "--zone=",
        "--clock-offset=1:30",
        "--clock-offset=1h30",
        "--rotate=45",
        "--clock-offset=1,500",
        "--clock-offset=-",
        "--interval=0",
        "--interval=nan",
    ],
)
def test_unclear_options_are_refused(egotrack, tmp_path, option):
    name, value = option.split("=")
    assert name in egotrack.refusal("scan", tmp_path, name, value, status=2)


def test_an_interval_times_only_photos_without_a_pace(scan, tmp_path):
    for number, file in enumerate(stream(tmp_path / "copied", [None] * 3)):
        os.utime(file, (0, 1.7e9 - 5 * number))
    stream(tmp_path / "stuck", [NOON] * 3)
    stream(tmp_path / "timed", every(30, 3, NOON + timedelta(days=1)))
    summary = scan(*sorted(tmp_path.iterdir()), "--interval", "2min", "--rotate", "-90")
    assert [one["interval_s"] for one in summary["recordings"]] == [120, 120, 30]
    assert [Path(file).name for file in read(summary, "file")[-3:]] == ["IMG_1.jpg", "IMG_2.jpg", "IMG_3.jpg"]
    assert set(read(summary, "turn", "width")) == {(270, 48)}
    assert "timed have times of their own" in summary["notices"][0]


def test_the_text_tells_the_same_and_nothing_is_written(egotrack, tmp_path):
    stream(tmp_path / "card", every(30, 3), make="GoPro")
    photo(tmp_path / "card" / "thumbs" / "a.jpg")
    before = sorted(tmp_path.rglob("*"))
    lines = egotrack("scan", "card", "--files", cwd=tmp_path).stdout.splitlines()
    assert lines[0].split() == ["2024-06-01", "12:00:00", "exif", "card", "#1", "64x48", str(before[1])]
    assert lines[3].startswith("skipped, thumbnail")
    assert lines[5] == "card: 3 photos, GoPro"
    assert sorted(tmp_path.rglob("*")) == before
