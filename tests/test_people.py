"""`egotrack people`, as a user runs it."""

import contextlib
import csv
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from datetime import timedelta

import pytest

from sample.portraits import HOPPER
from sample.scenes import MORNING, Event, Visit, compose
from sample.settings import library


def tables(study):
    return {file.name: file.read_text() for file in study.glob("*.csv")}


def rows(study, table):
    with (study / table).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def columns(study, table, *names):
    return [tuple(row[name] for name in names) for row in rows(study, table)]


def sql(study, statement):
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database, database:
        return database.execute(statement).fetchall()


def start(egotrack, *arguments, **options):
    command = [egotrack.program, *map(str, arguments)]
    return subprocess.Popen(command, env=egotrack.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def standings(egotrack, study):
    return [decision["standing"] for decision in egotrack.json("people", study, "decisions")["decisions"]]


def seats(study):
    """The numbers of the chat's two people, from left to right."""
    return [
        person
        for _, person in sorted(
            (float(left), person)
            for frame, left, person in columns(study, "sightings.csv", "frame", "left", "person")
            if frame == "1"
        )
    ]


@pytest.fixture
def study(chat_study, tmp_path):
    return shutil.copytree(chat_study, tmp_path / "study")


@pytest.mark.parametrize("name", ["<img onerror=alert(1) src=x>", "=1+1", 'Zoë, "Z"', "[a,b]", "merge"])
def test_a_name_reaches_every_table_as_text(egotrack, study, name):
    egotrack("people", study, "name", 2, name)
    assert egotrack.json("people", study, "show", name)["person"] == 2
    cell = "'=1+1" if name == "=1+1" else name
    for table in ("people.csv", "encounters.csv", "sightings.csv"):
        assert set(columns(study, table, "person", "name")) == {("1", "NA"), ("2", cell)}
    assert columns(study, "events.csv", "names") == [(cell,)]
    assert "<img onerror" not in (study / "report.html").read_text()


def test_a_mirror_and_a_screen_are_not_company(egotrack, study):
    egotrack("people", study, "role", 1, "Mirror")
    egotrack("people", study, "role", 2, "mother")
    assert columns(study, "people.csv", "kind", "role") == [("mirror", "mirror"), ("companion", "mother")]
    egotrack("people", study, "role", 2, "screen")
    assert columns(study, "events.csv", "companions", "people", "nobody_seen_minutes") == [("0", "", "4.000")]


def test_edits_reach_minutes_and_exports_and_undo_gives_all_back(egotrack, study, tmp_path):
    def exported():
        egotrack("export", study, "--to", "mot", "-o", tmp_path)
        return [tuple(line.split(",")[:2]) for line in (tmp_path / "chat.txt").read_text().splitlines()]

    before = tables(study), exported()
    egotrack("people", study, "split", 1, "--frames", "chat:7-8")
    egotrack("people", study, "ends", 2, 1, 3, 5)
    assert columns(study, "people.csv", "person", "minutes") == [("1", "3.000"), ("2", "1.500"), ("3", "1.000")]
    assert [frame for frame, person in exported() if person == "3"] == ["7", "8"]
    egotrack("people", study, "not-person", 3)
    assert len(exported()) == 14
    egotrack("people", study, "merge", 1, 2)
    assert len(exported()) == len(set(exported())) == 8

    for _ in range(4):
        egotrack("people", study, "undo")
    assert (tables(study), exported()) == before
    assert standings(egotrack, study) == ["undone"] * 4 + ["applied"] * 4


def test_an_answer_is_a_decision_and_is_not_asked_again(egotrack, study):
    egotrack("people", study, "name", 1, "Anna")
    egotrack("people", study, "name", 2, "Anna")
    assert "Both 1 and 2" in egotrack.refusal("people", study, "show", "Anna", status=2)
    [question] = egotrack.json("people", study, "questions")["questions"]
    assert question["kind"] == "same_person"
    assert egotrack.json("people", study, "answer", question["id"], "No")["kind"] == "refuse"
    assert egotrack.json("people", study, "questions")["questions"] == []


def test_decisions_outlast_changes_to_the_footage(egotrack, chat, tmp_path):
    day, study = shutil.copytree(chat, tmp_path / "chat"), tmp_path / "study"
    egotrack("track", day, "-o", study)
    left, right = seats(study)
    unplugged = day.rename(tmp_path / "unplugged")
    egotrack("people", study, "name", right, "Grace")
    egotrack("people", study, "split", left, "--frames", 5)
    egotrack("people", study, "ends", "Grace", 1, 2, 7)
    unplugged.rename(day)

    def split_off():
        return [time for time, who in columns(study, "sightings.csv", "time", "person") if who not in (left, right)]

    # All but one are renamed, and the photo at the encounter's start is removed.
    photos = sorted(day.glob("*.jpg"))
    photos[1].unlink()
    for photo in photos[2:]:
        photo.rename(day / f"renamed-{photo.name}")
    later = compose(tmp_path / "later", [Event(library, 5, [Visit(HOPPER)])], start=MORNING + timedelta(days=1))
    egotrack("track", day, later, "-o", study)
    assert split_off() == ["09:02:00"]
    assert [row for row in columns(study, "encounters.csv", "name", "person", "end") if row[0] != "NA"] == [
        ("Grace", right, "09:03:30"),
        ("Grace", right, "09:02:30"),
    ]

    away = (day / f"renamed-{photos[4].name}").rename(tmp_path / "away.jpg")
    egotrack("track", day, "-o", study)
    assert standings(egotrack, study) == ["applied", "detached", "applied"]
    assert "no longer attaches" in egotrack("people", study).stdout
    os.utime(away.rename(day / "back.jpg"))
    egotrack("track", day, "-o", study)
    assert split_off() == ["09:02:00"]


def test_decisions_outlast_other_models(egotrack, study, shared):
    left, right = seats(study)
    egotrack("people", study, "name", right, "Grace")
    egotrack("people", study, "split", left, "--frames", "3,6")
    before = columns(study, "sightings.csv", "frame", "person", "name")
    egotrack("track", "-o", study, "--models", shared / "models")
    assert sorted(columns(study, "sightings.csv", "frame", "person", "name")) == sorted(before)
    assert seats(study) == [left, right]


def test_commands_at_once_never_corrupt_the_study(egotrack, study):
    edits = [("name", 1, "Anna"), ("name", 2, "Ben"), ("split", 1, "--frames", 2), ("role", 2, "friend")]
    processes = [start(egotrack, "people", study, *edit) for edit in edits]
    tracking = start(egotrack, "track", "-o", study, "--max-gap", 600)
    for process in [*processes, tracking]:
        complaint = process.communicate()[1]
        assert process.returncode == 0 or b"in use" in complaint, complaint
    assert standings(egotrack, study) == ["applied" for process in processes if process.returncode == 0] != []
    assert sql(study, "PRAGMA integrity_check") == [("ok",)]
    written = tables(study)
    egotrack("track", "-o", study)
    assert tables(study) == written


def test_a_full_disk_loses_nothing(egotrack, chat_study, tmp_path):
    """With ever more room, the write fails in the journal, then in the database, and at last not at all."""
    outcomes = []
    for room in (1, 9_000, 40_000, 100_000, 10_000_000):
        study = shutil.copytree(chat_study, tmp_path / str(room))
        egotrack("people", study, "name", 1, "Anna")

        def fill_disk(room=room):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        process = start(egotrack, "people", study, "split", 2, "--frames", 4, preexec_fn=fill_disk)
        complaint = process.communicate()[1]
        outcomes.append(process.returncode == 0 or b"is kept" in complaint)
        people = egotrack.json("people", study)["people"]
        assert [person["name"] for person in people] == ["Anna", None] + [None] * outcomes[-1]
        assert len(rows(study, "people.csv")) == 2 + (process.returncode == 0)
        assert sql(study, "PRAGMA integrity_check") == [("ok",)]
    assert (outcomes[0], outcomes[-1]) == (False, True)


def test_a_decision_is_kept_though_the_tables_cannot_be_written(egotrack, study):
    (study / "people.csv").unlink()
    (study / "people.csv").mkdir()
    assert "Decision 1 is kept" in egotrack.refusal("people", study, "name", 1, "Anna")
    assert egotrack.json("people", study, "show", 1)["name"] == "Anna"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rename", 1, "Anna"], "no action 'rename'"),
        (["name", 9, "Anna"], "no person '9'"),
        (["name", 1, "Anna", "Lee"], "quotes"),
        (["name", 1, "An\nna"], "one line"),
        (["name", 1, "a" * 201], "200 bytes"),
        (["name", 1, "Anna", "--frames", 1], "name PERSON NAME"),
        (["merge", 1, 1], "twice"),
        (["split", 1], "--tracks or --frames"),
        (["split", 1, "--frames", "1-8"], "all of person 1"),
        (["split", 1, "--frames", "9"], "no sighting in frame 9"),
        (["split", 1, "--frames", "3-2"], "not a list"),
        (["split", 1, "--tracks", "monday:1"], "no recording 'monday'"),
        (["not-person", 1, "--frames", "chat:"], "empty"),
        (["ends", 1, 2, 1, 8], "no encounter 2"),
        (["ends", 1, 1, 1, 9], "frames 1 to 8"),
        (["ends", 1, 1, 5, 4], "before it starts"),
        (["undo"], "no decision to undo"),
        (["undo", "0"], "whole number"),
        (["answer", "same-1-2", "perhaps"], "yes or no"),
        (["answer", "same-1-2", "yes"], "no question"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(egotrack, study, arguments, cause):
    assert cause in egotrack.refusal("people", study, *arguments, status=2)
    assert sql(study, "SELECT count(*) FROM decisions") == [(0,)]


def test_an_edit_makes_no_study(egotrack, tmp_path):
    assert "holds no study" in egotrack.refusal("people", tmp_path / "none", "name", 1, "Anna")
    assert not (tmp_path / "none").exists()
