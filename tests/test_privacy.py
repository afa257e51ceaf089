"""forget, exclude, strip and --link event. Each is checked on the bytes of every file of the study."""

import base64
import contextlib
import csv
import shutil
import sqlite3
from datetime import timedelta

import pytest

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, MORNING, RIGHT, Event, Visit, compose
from sample.settings import cafe, launch_pad, library

NAME = "Wilhelmina"
VECTORS = "SELECT embedding, attire FROM faces UNION ALL SELECT scene, NULL FROM observations"
PICTURES = "SELECT jpeg FROM faces UNION ALL SELECT jpeg FROM sightings UNION ALL SELECT jpeg FROM shown_photos"


def rows(study, table):
    with (study / f"{table}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def blobs(study, query):
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database:
        return [blob for row in database.execute(query) for blob in row if blob]


def remaining(study, secrets):
    """Those of which a piece is in any file, as it is or in base64. Pieces are short, as a blob may span pages."""
    held = b"".join(file.read_bytes() for file in study.iterdir())

    def pieces(secret):
        starts = {len(secret) * share // 12 * 3 for share in (2, 3)} if len(secret) > 200 else {0}
        for piece in (secret[start : start + 48] for start in starts):
            if len(set(piece)) > 4:
                yield from (piece, base64.b64encode(piece))

    return [secret for secret in secrets if any(piece in held for piece in pieces(secret))]


def on_the_left(study):
    return min(rows(study, "sightings"), key=lambda row: float(row["left"]))["person"]


def frames(study):
    return sorted({int(row["frame"]) for row in rows(study, "sightings")})


@pytest.fixture
def study(chat_study, tmp_path):
    return shutil.copytree(chat_study, tmp_path / "study")


@pytest.fixture(scope="module")
def next_day(tmp_path_factory):
    event = Event(library, 5, [Visit(HOPPER, LEFT), Visit(COLLINS, RIGHT)])
    return compose(tmp_path_factory.mktemp("scenes") / "tuesday", [event], seed=2, start=MORNING + timedelta(days=1))


def test_a_forgotten_person_leaves_every_file_and_nobody_else_does(egotrack, study):
    person = on_the_left(study)
    others = [row | {"track": ""} for row in rows(study, "sightings") if row["person"] != person]
    egotrack("people", study, "name", person, NAME)
    theirs = "SELECT embedding, attire, jpeg FROM faces WHERE x < 280 UNION SELECT jpeg, NULL, NULL FROM shown_photos"
    secrets = [NAME.encode(), *blobs(study, theirs)]
    assert len(remaining(study, secrets)) > 16

    assert "mean" in egotrack("people", study, "forget", NAME).stdout
    assert remaining(study, secrets) == []
    assert [row | {"track": ""} for row in rows(study, "sightings")] == others
    assert egotrack.json("people", study, "decisions")["decisions"] == []


def test_they_stay_gone_when_the_photos_are_analysed_again_and_on_a_new_day(egotrack, chat, next_day, tmp_path):
    day, study = shutil.copytree(chat, tmp_path / "day"), tmp_path / "study"
    egotrack("track", day, "-o", study)
    egotrack("people", study, "forget", on_the_left(study))
    [stays] = rows(study, "people")
    for photo in day.glob("*.jpg"):
        photo.touch()
    egotrack("track", day, next_day, "-o", study)
    assert [(row["person"], row["photos_in_view"]) for row in rows(study, "people")] == [(stays["person"], "13")]
    assert len(blobs(study, "SELECT embedding FROM faces")) == 13


def test_without_their_face_they_are_gone_from_these_recordings_alone(egotrack, study, next_day):
    egotrack("people", study, "forget", on_the_left(study), "--keep-no-face")
    assert blobs(study, "SELECT face FROM forgotten") == []
    egotrack("track", next_day, "-o", study, "--smoothness", 0.2)
    assert sorted(row["recordings"] for row in rows(study, "people")) == ["chat;tuesday", "tuesday"]


def test_someone_split_out_of_their_track_stays(egotrack, study):
    egotrack("people", study, "split", 2, "--frames", "4-5")
    egotrack("people", study, "name", 3, NAME)
    egotrack("people", study, "forget", 2)
    people = [(row["person"], row["name"], row["photos_in_view"]) for row in rows(study, "people")]
    assert people == [("1", "NA", "8"), ("3", NAME, "2")]
    assert "1 person has been removed" in egotrack("track", "-o", study).stdout


def test_erasures_outlast_edited_and_renamed_photos_and_a_lifted_exclusion(egotrack, chat, tmp_path):
    day, study = shutil.copytree(chat, tmp_path / "day"), tmp_path / "study"
    first, *others = sorted(day.glob("*.jpg"))
    egotrack("track", day, "-o", study)
    egotrack("people", study, "forget", on_the_left(study), "--keep-no-face")
    egotrack("exclude", study, first)
    egotrack("exclude", study, "--from", "9:02", "--to", "9:03")
    egotrack("exclude", study, "--lift", 2)
    first.write_bytes(first.read_bytes() + b"a tag")
    for number, photo in enumerate(others):
        photo.rename(day / f"holiday {number}.jpg")
    egotrack("track", day, "-o", study)
    assert [row["photos_in_view"] for row in rows(study, "people")] == ["7"]

    shutil.rmtree(day)
    assert "Put it back" in egotrack.refusal("exclude", study, "--lift", 1)


def test_a_name_goes_with_the_last_photo_of_its_owner(egotrack, study):
    egotrack("people", study, "name", 1, NAME)
    assert "none of the study" in egotrack("exclude", study, "--from", "2023-05-06", "--to", "2023-05-06").stdout
    assert remaining(study, [NAME.encode()])
    egotrack("exclude", study, "--from", "9:00", "--to", "10:00")
    assert not remaining(study, [NAME.encode()])


def test_withdrawn_photos_leave_every_file_and_can_come_back(egotrack, chat, chat_study, study):
    within = "WHERE frame IN (SELECT id FROM frames WHERE number BETWEEN 2 AND 4)"
    secrets = blobs(
        study, f"SELECT embedding, jpeg FROM faces {within} UNION SELECT scene, NULL FROM observations {within}"
    )
    secrets += blobs(study, f"SELECT jpeg FROM shown_photos {within}")
    assert len(remaining(study, secrets)) > 12

    assert egotrack.json("exclude", study, "--from", "2024-05-06 9:01", "--to", "09:02:00")["frames"] == 3
    assert remaining(study, secrets) == []
    for _ in range(2):
        assert frames(study) == [1, 2, 6, 7, 8]
        assert [row["minutes"] for row in rows(study, "people")] == ["2.500"] * 2
        assert egotrack.json("track", chat, "-o", study, "--smoothness", 0.2)["recorded_s"] == 150

    egotrack("exclude", study, "--lift", 1)
    assert rows(study, "people") == rows(chat_study, "people")


@pytest.mark.parametrize(
    ("start", "end", "count"),
    [
        ("9:01", "9:02", 4),
        ("9:03 am", "1:00 PM", 2),
        ("22:00", "09:00", 2),
        ("2024/05/06 09.01.30", "2024-05-06T09:01:30", 1),
        ("2024-05-06", "2024-05-06", 8),
        ("2024-05-07", "2024-05-08", 0),
    ],
)
def test_times_as_people_type_them(egotrack, study, start, end, count):
    assert egotrack.json("exclude", study, "--from", start, "--to", end)["frames"] == count
    assert len(frames(study)) == 8 - count


def test_an_unclear_range_is_refused(egotrack, study, chat):
    def refusal(*words):
        return egotrack.refusal("exclude", study, *words, status=2)

    assert "year first" in refusal("--from", "06/05/2024 09:00", "--to", "10:00")
    assert "both" in refusal("--from", "09:00")
    assert "midnight" in refusal("--from", "2024-05-06 22:00", "--to", "06:00")
    assert "Check the times" in refusal(chat, "--from", "15:00", "--to", "16:00")
    assert egotrack.json("exclude", study)["exclusions"] == []


def test_a_photo_withdrawn_beforehand_is_never_read_even_if_renamed(egotrack, chat, tmp_path):
    day, study = shutil.copytree(chat, tmp_path / "day"), tmp_path / "study"
    first, second, *_ = sorted(day.glob("*.jpg"))
    egotrack("exclude", study, first)
    first.rename(day / "renamed.jpg")
    assert egotrack.json("track", day, "-o", study)["recordings"][0]["photos_observed"] == 7
    shutil.rmtree(day)
    egotrack("exclude", study, second.name)
    assert frames(study) == [3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize("as_copy", [False, True])
def test_strip_keeps_the_numbers_alone(egotrack, chat, study, tmp_path, as_copy):
    egotrack("people", study, "name", 1, NAME)
    egotrack("people", study, "split", 2, "--frames", "1-2")
    words = [NAME, str(chat.parent), '"chat"', "20240506_0900"]
    secrets = [*(word.encode() for word in words), *blobs(study, VECTORS), *blobs(study, PICTURES)]
    assert len(remaining(study, secrets)) > 40

    def numbers(folder):
        text = {"name", "names", "recording", "recordings", "photo", "first_photo", "last_photo"}
        tables = [rows(folder, table) for table in ("people", "encounters", "events", "sightings")]
        return [{key: row[key] for key in row.keys() - text} for table in tables for row in table]

    before, database = numbers(study), (study / "study.db").read_bytes()
    stripped = tmp_path / "shared" if as_copy else study
    egotrack("strip", study, *(["-o", stripped] if as_copy else []))
    assert remaining(stripped, secrets) == []
    assert ((study / "study.db").read_bytes() == database) == as_copy
    assert not list(tmp_path.glob(".*"))

    egotrack("track", "-o", stripped)
    assert numbers(stripped) == before
    for command in (["track", chat, "-o", stripped], ["people", stripped, "merge", 1, 2]):
        assert "stripped" in egotrack.refusal(*command)
    egotrack("people", stripped, "forget", 1)
    assert [row["person"] for row in rows(stripped, "people")] == ["2", "3"]


def test_linking_by_event_recognises_nobody_across_events_and_stores_no_vector(egotrack, tmp_path):
    day = compose(tmp_path / "day", [Event(setting, 7, [Visit(COLLINS)]) for setting in (cafe, launch_pad)])
    whole, study = tmp_path / "whole", tmp_path / "study"
    egotrack("track", day, "-o", whole)
    assert len(rows(whole, "people")) == 1
    secrets = blobs(whole, VECTORS)
    assert len(remaining(whole, secrets)) > 28

    egotrack("track", day, "-o", study, "--link", "event")
    egotrack("track", "-o", whole, "--link", "event")
    for one in study, whole:
        assert len({(row["event"], row["person"]) for row in rows(one, "sightings")}) == len(rows(one, "people")) == 2
        assert blobs(one, VECTORS) == remaining(one, secrets) == []
    assert egotrack.json("track", day, "-o", study)["recordings"][0]["photos_observed"] == 0

    egotrack("track", "-o", study, "--link", "study")
    assert len(rows(study, "people")) == 1
