"""A study of real cards' kind: copies, trees that are parted, and the settings of a camera."""

import re
import shutil
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image

from sample.scenes import MORNING
from tests.cards import GRAVITY, every, narrative_paths, sensors, stream
from tests.conftest import ROOT
from tests.test_scan import video
from tests.test_track import photos, rows, tables, work
from tests.test_video_cameras import withdrawn


@pytest.fixture
def study(chat_study, tmp_path):
    return shutil.copytree(chat_study, tmp_path / "study")


def test_a_camera_is_one_file_and_one_line():
    media = ROOT / "src" / "egotrack" / "media"
    sources = {file: file.read_text() for top in ("src", "cli") for file in (ROOT / top).rglob("*.[ch]*")}
    claims = re.findall(r"^void (claim_\w+)\(Card& card\) \{", "".join(sources.values()), re.MULTILINE)
    assert len(claims) >= 7
    for claim in claims:
        [own] = [file for file, text in sources.items() if claim in text and file != media / "cameras.cpp"]
        assert own.match("media/camera_*.cpp") and sources[media / "cameras.cpp"].count(f"({claim})") == 1


def test_a_copy_that_is_added_later_is_skipped_and_told_of(egotrack, chat, chat_study, study, tmp_path):
    (tmp_path / "backup").mkdir()
    for number, photo in enumerate(photos(chat)[2:]):
        shutil.copy(photo, tmp_path / "backup" / f"{number}.jpg")
    summary = egotrack.json("track", tmp_path / "backup", "-o", study)
    assert summary["notices"][0].startswith(f"Skipped as copies: 6 files in {tmp_path / 'backup'}")
    assert tables(study) == tables(chat_study)


def test_a_card_that_was_not_emptied_adds_only_its_new_photos(egotrack, tmp_path):
    card, study = tmp_path / "card", tmp_path / "study"
    files = stream(card, every(30, 7))
    (tmp_path / "monday").mkdir()
    for file in files[:3]:
        shutil.copy(file, tmp_path / "monday")
    egotrack("track", tmp_path / "monday", "-o", study)
    assert work(egotrack.json("track", card, "-o", study)) == {"monday": (0, False), "card": (4, True)}
    assert work(egotrack.json("track", card, "-o", study)) == {"monday": (0, False), "card": (0, False)}
    again = egotrack.json("track", "-o", study, "--clock-offset", "1h")
    assert [(one["photos"], one["tracked"]) for one in again["recordings"]] == [(3, True), (4, True)]


def test_a_small_part_of_an_unplugged_card_takes_nothing_away(egotrack, tmp_path):
    files = stream(tmp_path / "card", every(30, 5))
    egotrack("track", tmp_path / "card", "-o", tmp_path / "study")
    (tmp_path / "best").mkdir()
    shutil.copy(files[1], tmp_path / "best" / "nice.jpg")
    shutil.rmtree(tmp_path / "card")
    [recording] = egotrack.json("track", tmp_path / "best", "-o", tmp_path / "study")["recordings"]
    assert (recording["name"], recording["photos"]) == ("card", 5)


def test_each_camera_of_a_tree_is_found_again_and_has_its_own_settings(egotrack, tmp_path):
    tree, study = tmp_path / "trip", tmp_path / "study"
    for wearer in ["anna", "ben"]:
        files = stream(tree / wearer, every(30, 7))
    last = files[-1].rename(tmp_path / "last.jpg")
    assert work(egotrack.json("track", tree, "-o", study)) == {"anna": (7, True), "ben": (6, True)}
    egotrack("track", tree / "anna", "-o", study, "--clock-offset", "-2h")
    last.rename(files[-1])
    assert work(egotrack.json("track", tree, "-o", study)) == {"anna": (0, False), "ben": (1, True)}
    assert work(egotrack.json("track", tree.rename(tmp_path / "moved"), "-o", study))["ben"] == (0, False)
    assert {row["recording"]: row["start"] for row in reversed(rows(study, "events.csv"))} == {
        "anna": "10:00:00",
        "ben": "12:00:00",
    }


def test_a_video_keeps_its_zone_and_its_copy_is_skipped(egotrack, tmp_path):
    walk, study = video(tmp_path / "walk.mp4", "-metadata", "creation_time=2024-06-01T10:00:00Z"), tmp_path / "study"

    def start(*arguments, zone="UTC"):
        [recording] = egotrack.json("track", *arguments, "-o", study, env={"TZ": zone})["recordings"]
        return rows(study, "events.csv")[0]["start"][:5], recording["photos_observed"]

    assert start(walk, zone="JST-9") == ("19:00", 10)
    assert start(walk, "--clock-offset", "5m") == ("19:05", 0)
    assert start("--zone", "Europe/Madrid") == ("12:05", 0)
    assert start(walk) == start(shutil.copy(walk, tmp_path / "copy.mp4")) == ("12:05", 0)
    assert start(walk, "--zone", "auto", "--clock-offset", "auto") == ("10:00", 0)


def test_another_clock_keeps_names_and_exclusions(egotrack, chat, study, tmp_path):
    egotrack("people", study, "name", 1, "Anna")
    egotrack("exclude", study, "--from", "09:01", "--to", "09:01")
    egotrack("exclude", study, "--from", "23:00", "--to", "23:30")
    assert work(egotrack.json("track", chat, "-o", study, "--clock-offset", "1h7s")) == {"chat": (0, True)}
    egotrack("exclude", study, "--lift", 2)
    egotrack("track", chat, "-o", study)

    assert rows(study, "events.csv")[0]["start"] == "10:00:07"
    assert sum(int(row["excluded_photos"]) for row in rows(study, "events.csv")) == 2
    assert rows(study, "people.csv")[0]["name"] == "Anna"
    egotrack("exclude", study, chat, "--from", "10:03:37", "--to", "10:04")
    redacted = egotrack.json("redact", chat, "-o", tmp_path / "safe", "--study", study)
    assert (redacted["photos"], [notice for notice in redacted["notices"] if "does not know" in notice]) == (5, [])
    egotrack("exclude", study, "--lift", 1)
    assert sum(int(row["excluded_photos"]) for row in rows(study, "events.csv")) == 1


def test_a_withdrawn_part_of_a_video_stays_the_same_frames_at_another_pace(egotrack, tmp_path):
    lapse, study = video(tmp_path / "lapse.mp4"), tmp_path / "study"
    egotrack("track", lapse, "-o", study)
    egotrack("exclude", study, lapse, "--from", 0, "--to", 0.35)
    egotrack("exclude", study, "--from", "23:00", "--to", "23:30")
    egotrack("track", lapse, "-o", study, "--interval", 30)
    egotrack("exclude", study, "--lift", 2)
    assert sum(int(row["excluded_photos"]) for row in rows(study, "events.csv")) == 4


def test_a_turned_camera_gives_the_upright_boxes_everywhere(egotrack, chat, chat_study, tmp_path):
    card, study = tmp_path / "card", tmp_path / "study"
    turns = [90, 180, 270, 0]
    for source, utc, turn in zip(photos(chat), every(30, 4, MORNING + timedelta(days=1)), turns, strict=False):
        file, beside = narrative_paths(card, "storage", utc)
        sensors(beside, GRAVITY[turn])
        Image.open(source).rotate(turn, expand=True).save(file, quality=95)
    egotrack("track", card, "-o", study)

    def boxes(folder):
        seen = [row for row in rows(folder, "sightings.csv") if int(row["frame"]) <= 4]
        return np.array(sorted([float(row[name]) for name in ("frame", "left", "top", "width")] for row in seen))

    assert boxes(study) == pytest.approx(boxes(chat_study), abs=8)
    egotrack("redact", card, "-o", tmp_path / "safe", "--study", study)
    copies = [np.asarray(Image.open(file).convert("L")) for file in photos(tmp_path / "safe")]
    assert [copy.shape for copy in copies] == [(480, 640)] * 4
    for frame, left, top, width in boxes(study).astype(int):
        assert copies[frame - 1][top + 5 : top + width - 5, left + 5 : left + width - 5].std() < 3


def test_a_name_outlasts_a_turn_and_its_undoing(egotrack, chat, chat_study, study):
    egotrack("people", study, "name", 2, "Anna")
    assert work(egotrack.json("track", chat, "-o", study, "--rotate", 90)) == {"chat": (8, True)}
    assert work(egotrack.json("track", chat, "-o", study)) == {"chat": (0, False)}
    egotrack("track", chat, "-o", study, "--rotate", 0)
    [anna] = [row["person"] for row in rows(study, "people.csv") if row["name"] == "Anna"]
    lefts = [
        [row["left"] for row in rows(folder, "sightings.csv") if row["person"] == person]
        for folder, person in [(study, anna), (chat_study, "2")]
    ]
    assert lefts[0] == lefts[1] != []


def test_a_part_that_is_withdrawn_before_a_time_lapse_is_tracked_is_never_read(egotrack, tmp_path):
    lapse, study = video(tmp_path / "lapse.mp4"), tmp_path / "study"
    egotrack("exclude", study, lapse, "--from", 0.25, "--to", 0.65)
    [recording] = egotrack.json("track", lapse, "-o", study, "--interval", 30)["recordings"]
    assert (withdrawn(study), recording["photos_observed"]) == ([3, 4, 5, 6], 6)


def test_a_name_and_an_erasure_outlast_a_turn_that_comes_with_a_new_analysis(egotrack, chat, chat_study, study):
    egotrack("people", study, "name", 2, "Anna")
    egotrack("people", study, "forget", 1, "--keep-no-face")
    egotrack("track", "-o", study, "--rotate", 90, "--link", "event")
    egotrack("track", "-o", study, "--rotate", 0)
    assert [row["name"] for row in rows(study, "people.csv")] == ["Anna"]
