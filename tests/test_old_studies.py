"""Studies in the formats that earlier versions wrote."""

import contextlib
import re
import sqlite3
from datetime import timedelta

import pytest

from sample.scenes import MORNING
from tests.cards import GRAVITY, every, narrative_paths, sensors
from tests.conftest import ROOT
from tests.test_track import photos, rows, sql, tables, work
from tests.test_track_video import encode

STEPS = re.findall(r'R"sql\((.*?)\)sql"', (ROOT / "src/egotrack/study/schema.cpp").read_text(), re.DOTALL)


def columns_in(database):
    names = database.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return {
        table: ", ".join(column[1] for column in database.execute(f"PRAGMA main.table_info({table})"))
        for (table,) in names.fetchall()
    }


def in_format(number, study, folder):
    """A study with all of `study` that this format has a place for. Returns the columns of its tables."""
    folder.mkdir()
    with contextlib.closing(sqlite3.connect(folder / "study.db")) as old, old:
        old.executescript("".join(STEPS[:number]) + "DELETE FROM study")
        old.executescript(f"PRAGMA user_version = {number}; PRAGMA application_id = {0x45676F54}")
        columns = columns_in(old)
        old.execute("ATTACH ? AS new", [str(study / "study.db")])
        for table, kept in columns.items():
            old.execute(f"INSERT INTO main.{table} SELECT {kept} FROM new.{table}")
    return columns


def test_format_1_takes_decisions(egotrack, chat_study, tmp_path):
    in_format(1, chat_study, study := tmp_path / "study")
    egotrack("people", study, "split", 2, "--frames", 1)
    in_view = [(row["person"], row["photos_in_view"]) for row in rows(study, "people.csv")]
    assert in_view == [("1", "8"), ("2", "7"), ("3", "1")]
    egotrack("people", study, "undo")
    assert tables(study) == tables(chat_study)


@pytest.fixture(scope="module")
def corrected(egotrack, chat, tmp_path_factory):
    """The footage and the study of photos and of a video in UTC, with what a user said of both."""
    folder = tmp_path_factory.mktemp("corrected")
    still = ("-loop", 1, "-r", 5, "-i", photos(chat)[0], "-frames:v", 6)
    walk = encode(*still, "-metadata", "creation_time=2024-05-07T10:00:00Z", folder / "walk.mp4")
    study = folder / "study"
    egotrack("track", chat, walk, "-o", study, env={"TZ": "JST-9"})
    for words in (["name", 1, "Anna"], ["role", 2, "friend"], ["split", 2, "--frames", "walk:1-6"]):
        egotrack("people", study, *words)
    egotrack("exclude", study, "--from", "09:01", "--to", "09:01")
    return [chat, walk], study


def test_format_2_opens_whole_and_its_footage_is_known_again(egotrack, corrected, tmp_path):
    footage, original = corrected
    columns = in_format(2, original, study := tmp_path / "study")

    def contents():
        return {table: sql(study, f"SELECT {kept} FROM {table}") for table, kept in columns.items()}

    before = contents()
    assert len(before["decisions"]) == 3 and before["exclusions"]
    assert egotrack.json("people", study) == egotrack.json("people", original)
    assert sql(study, "PRAGMA user_version") == [(len(STEPS),)] and contents() == before

    # On a computer in another zone, which must not move the video.
    summary = egotrack.json("track", *footage, "-o", study, env={"TZ": "UTC"})
    assert work(summary) == {"chat": (0, False), "walk": (0, False)}
    assert contents() == before and tables(study) == tables(original)

    assert work(egotrack.json("track", "-o", study, "--clock-offset", "1h", env={"TZ": "JST-9"})) == {
        "chat": (0, True),
        "walk": (0, True),
    }
    facts = ("person", "name", "role", "photos_in_view")
    people = [[[row[fact] for fact in facts] for row in rows(each, "people.csv")] for each in (study, original)]
    assert people[0] == people[1]


def test_a_narrative_clip_of_format_2_takes_the_wearers_clock_and_keeps_its_decisions(egotrack, chat, tmp_path):
    card, original = tmp_path / "card", tmp_path / "original"
    for source, utc in zip(photos(chat), every(30, 4, MORNING + timedelta(days=1)), strict=False):
        file, beside = narrative_paths(card, "storage", utc)
        sensors(beside, GRAVITY[0])
        file.write_bytes(source.read_bytes().replace(b"Exif\0\0", b"None\0\0"))
    egotrack("track", card, "-o", original, env={"TZ": "UTC"})  # Format 2 kept these names' times as they are.
    egotrack("people", original, "name", 2, "Anna")
    egotrack("exclude", original, "--from", "09:00:00", "--to", "09:00:10")
    in_format(2, original, study := tmp_path / "study")

    assert work(egotrack.json("track", card, "-o", study, env={"TZ": "JST-9"})) == {"card": (0, True)}
    [event] = rows(study, "events.csv")
    assert (event["start"], event["excluded_photos"]) == ("18:00:00", "1")
    assert [row["name"] for row in rows(study, "people.csv")] == [row["name"] for row in rows(original, "people.csv")]
