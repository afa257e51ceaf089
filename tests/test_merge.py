"""`egotrack track --parts` and `egotrack merge`, against a plain run."""

import csv
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.conftest import tables_of
from tests.test_upright import turned_copy


def query(study, text):
    with closing(sqlite3.connect(study / "study.db")) as database:
        return database.execute(text).fetchall()


def contents(study):
    names = query(study, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: query(study, f"SELECT * FROM {name}") for [name] in names}


def people(study):
    with (study / "people.csv").open(encoding="utf-8") as file:
        return [(row["name"], row["recordings"]) for row in csv.DictReader(file)]


def hand_out(egotrack, study, *arguments):
    parts = egotrack.json("track", *arguments, "-o", study, "--parts", study.with_name("parts"))["parts"]
    return [part["folder"] for part in parts]


def track_in_parts(egotrack, study, *arguments):
    parts = hand_out(egotrack, study, *arguments)
    for part in reversed(parts):
        egotrack("track", "-o", part)
    return egotrack.json("merge", *parts, "-o", study)


@pytest.fixture(scope="module")
def alone(egotrack, days, tmp_path_factory):
    """A study of each of the first two days."""
    folder = tmp_path_factory.mktemp("alone")
    for day in days[:2]:
        egotrack("track", day, "-o", folder / day.name)
    return [folder / day.name for day in days[:2]]


@pytest.fixture
def monday(alone, tmp_path):
    return shutil.copytree(alone[0], tmp_path / "study")


def test_parts_give_every_row_of_a_plain_run(egotrack, days, two_days_study, tmp_path):
    study = tmp_path / "study"
    summary = track_in_parts(egotrack, study, *days[:2])

    assert [recording["tracked"] for recording in summary["recordings"]] == [True, True]
    assert contents(study) == contents(two_days_study)
    assert tables_of(study) == tables_of(two_days_study)
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in [tmp_path / "parts", *tmp_path.glob("parts/*")]} == {
        0o700
    }
    assert hand_out(egotrack, study, *days[:2]) == []


def test_a_part_brings_back_the_turn_that_it_found_and_keeps_the_given_clock(egotrack, chat, tmp_path):
    arguments = [turned_copy(chat, tmp_path / "chat", 180), "--zone", "Asia/Tokyo", "--clock-offset", "90s"]
    plain = egotrack.json("track", *arguments, "-o", tmp_path / "plain")
    merged = track_in_parts(egotrack, tmp_path / "study", *arguments)

    assert query(tmp_path / "study", "SELECT DISTINCT turn FROM frames") == [(180,)]
    assert contents(tmp_path / "study") == contents(tmp_path / "plain")
    assert merged["notices"] == plain["notices"]
    assert hand_out(egotrack, tmp_path / "study", *arguments) == []


def test_studies_that_were_made_apart_merge_once(egotrack, alone, two_days_study, tmp_path):
    before = [(part / "study.db").read_bytes() for part in alone]
    egotrack("merge", *alone, alone[0], "-o", tmp_path / "study")
    again = egotrack.json("merge", *alone, "-o", tmp_path / "study")

    assert tables_of(tmp_path / "study") == tables_of(two_days_study)
    assert not any(recording["tracked"] for recording in again["recordings"])
    assert [(part / "study.db").read_bytes() for part in alone] == before


def test_a_study_keeps_its_names_erasures_and_settings(egotrack, days, monday, tmp_path):
    egotrack("people", monday, "name", 1, "Anna")
    egotrack("people", monday, "forget", 2)
    egotrack("exclude", monday, "--from", "2024-05-07 09:00:30", "--to", "09:00:30")
    egotrack("track", "-o", monday, "--companion-photos", 2)
    plain = shutil.copytree(monday, tmp_path / "plain")
    egotrack("track", days[1], "-o", plain)

    track_in_parts(egotrack, monday, days[1])
    assert people(monday) == [("Anna", "monday;tuesday")]
    assert tables_of(monday) == tables_of(plain)
    [part] = tmp_path.glob("parts/*")
    assert query(part, "SELECT condition FROM observations") == [(0,), (3,), (0,)], "the part never read the photo"


def test_what_the_study_withdraws_is_erased_from_a_part_that_did_not_know(egotrack, alone, monday):
    egotrack("exclude", monday, "--from", "2024-05-07 09:00:30", "--to", "09:00:30")
    egotrack("merge", alone[1], "-o", monday)

    [[frame]] = query(monday, "SELECT frame FROM observations WHERE condition = 3")
    for table in ("faces", "sightings", "shown_photos"):
        assert query(monday, f"SELECT * FROM {table} WHERE frame = {frame}") == []
    assert query(alone[1], "SELECT count(*) FROM faces GROUP BY frame") == [(2,)] * 3


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("UPDATE model_files SET sha256 = 'f' || sha256", "other models"),
        ("UPDATE settings SET value = '7' WHERE name = 'smoothness'", "other settings"),
        (["people", "name", 1, "Ben"], "decisions of its own"),
        (["exclude", "--from", "09:00:00", "--to", "09:00:10"], "withdraws frames"),
    ],
)
def test_a_part_that_does_not_fit_is_refused(egotrack, alone, monday, tmp_path, change, reason):
    part = shutil.copytree(alone[1], tmp_path / "part")
    if isinstance(change, str):
        with closing(sqlite3.connect(part / "study.db")) as database, database:
            database.execute(change)
    else:
        egotrack(change[0], part, *change[1:])
    before = contents(monday)

    assert reason in egotrack.refusal("merge", part, "-o", monday)
    assert contents(monday) == before


def test_a_part_keeps_its_work_until_the_study_changes(egotrack, days, tmp_path):
    study, arguments = tmp_path / "study", [*days[:2], "--parts", tmp_path / "parts"]

    def to_read(*more):
        return [part["frames"] for part in egotrack.json("track", *arguments, "-o", study, *more)["parts"]]

    assert to_read() == [4, 3]
    egotrack("track", "-o", tmp_path / "parts" / "2.egotrack-part")
    assert to_read() == [4, 0]
    merged = shutil.copytree(study, tmp_path / "merged")
    summary = egotrack.json("merge", *sorted(tmp_path.glob("parts/*")), "-o", merged, status=1)
    assert [recording["name"] for recording in summary["recordings"]] == ["tuesday"]
    assert "unfinished" in summary["failed"][0]["cause"]
    assert to_read("--smoothness", 7) == [4, 3]
