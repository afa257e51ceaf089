"""The four tables and the report, as the track command leaves them."""

import os
import re
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from tests.pages import contents, table

TABLES = ("people", "encounters", "events", "sightings")


def total(rows, column, **where):
    return sum(float(row[column]) for row in rows if where.items() <= row.items())


@pytest.fixture
def study(sample_study):
    return sample_study


def test_the_manual_describes_every_column_in_order(study):
    manual = (Path(__file__).parent.parent / "docs" / "tables.md").read_text()
    for name in TABLES:
        section = manual.split(f"## {name}.csv")[1].split("\n## ")[0]
        described = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)))
        for row in table(study, name):
            assert list(row) == described
            assert None not in row.values()


def test_the_tables_agree_with_each_other(study):
    people, encounters, events, sightings = (table(study, name) for name in TABLES)
    assert Counter(row["person"] for row in sightings) == {row["person"]: int(row["photos_in_view"]) for row in people}
    for row in people:
        assert float(row["minutes"]) == pytest.approx(total(encounters, "minutes", person=row["person"]))
        assert float(row["minutes_in_view"]) == pytest.approx(total(sightings, "minutes", person=row["person"]))
    for row in events:
        assert set(row["people"].split(";")) - {""} == {s["person"] for s in sightings if s["event"] == row["event"]}
    for row in encounters:
        start, end = (datetime.fromisoformat(f"{row[d]} {row[t]}") for d, t in (("date", "start"), ("end_date", "end")))
        assert (end - start).total_seconds() / 60 == float(row["minutes"])
    assert total(events, "recorded_minutes") == total(events, "photos") / 2 == 35


def test_both_people_of_a_chat_were_there_for_its_four_minutes(chat_study):
    assert [(row["kind"], row["minutes"]) for row in table(chat_study, "people")] == [("companion", "4.000")] * 2


def test_the_companion_line_changes_the_tables_and_is_stated(egotrack, chat_study, tmp_path):
    study = shutil.copytree(chat_study, tmp_path / "study")
    egotrack("track", "-o", study, "--companion-seconds", 600)
    assert {row["kind"] for row in table(study, "people")} == {"passer-by"}
    assert "for 600 s" in str(contents(study / "report.html")["about"])


def test_odd_names_stay_text(egotrack, chat, tmp_path):
    name = '=1+1 Zoë, "Z" <script>'
    folder = shutil.copytree(chat, tmp_path / name)
    min(folder.glob("*.jpg")).rename(folder / os.fsdecode(b'"><iframe>caf\xe9.jpg'))
    egotrack("track", folder, "-o", tmp_path / "study", "--json")

    first = table(tmp_path / "study", "events")[0]
    assert (first["recording"], first["first_photo"]) == (f"'{name}", '"><iframe>caf\ufffd.jpg')
    assert contents(tmp_path / "study" / "report.html")["recordings"][0]["name"] == name


def test_photos_that_were_stripped_and_copied_have_unknown_time(egotrack, chat, tmp_path):
    folder = tmp_path / "copied"
    folder.mkdir()
    for letter, photo in zip("abcdefgh", sorted(chat.glob("*.jpg")), strict=True):
        Image.open(photo).save(folder / f"{letter}.jpg")
        os.utime(folder / f"{letter}.jpg", (1.7e9, 1.7e9))
    egotrack("track", folder, "-o", tmp_path / "study")

    people = table(tmp_path / "study", "people")
    assert [(row["minutes"], row["dates"], row["photos_in_view"]) for row in people] == [("NA", "NA", "8")] * 2
    assert contents(tmp_path / "study" / "report.html")["people"][0]["length"] == "time unknown"


def test_a_damaged_photo_is_listed_and_is_not_usable_time(egotrack, chat, tmp_path):
    folder = shutil.copytree(chat, tmp_path / "chat")
    damaged = sorted(folder.glob("*.jpg"))[3]
    damaged.write_bytes(b"")
    egotrack("track", folder, "-o", tmp_path / "study", status=1)

    events = table(tmp_path / "study", "events")
    assert [total(events, f"{kind}_minutes") for kind in ("recorded", "usable", "nobody_seen")] == [4, 3.5, 0]
    assert damaged.name in str(contents(tmp_path / "study" / "report.html")["about"])
