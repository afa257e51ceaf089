"""`egotrack track`, as a user runs it."""

import contextlib
import csv
import hashlib
import http.server
import json
import os
import pty
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from datetime import timedelta

import pytest
from PIL import Image

from sample.portraits import COLLINS, HOPPER
from sample.scenes import MORNING, Event, Visit, compose
from sample.settings import library

TABLES = ["people.csv", "encounters.csv", "events.csv", "sightings.csv"]


def tables(study):
    return {name: (study / name).read_text() for name in TABLES}


def rows(study, table):
    with (study / table).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def photos(folder):
    return sorted(folder.glob("*.jpg"))


def contents(folder):
    return {file.name: hashlib.sha256(file.read_bytes()).digest() for file in folder.iterdir()}


def work(summary):
    """For each recording: how many photos the run read, and whether it tracked them."""
    return {each["name"]: (each["photos_observed"], each["tracked"]) for each in summary["recordings"]}


def sql(study, statement):
    with contextlib.closing(sqlite3.connect(study / "study.db")) as database, database:
        return database.execute(statement).fetchall()


def start(egotrack, *arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([egotrack.program, *map(str, arguments)], env=egotrack.env, **options)


@pytest.fixture
def study(chat_study, tmp_path):
    """A finished study of the chat, to change."""
    return shutil.copytree(chat_study, tmp_path / "study")


@pytest.fixture
def day(chat, tmp_path):
    """The chat's photos, to change."""
    return shutil.copytree(chat, tmp_path / "photos" / "chat")


@pytest.fixture(scope="module")
def next_day(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes") / "next-day"
    return compose(folder, [Event(library, 6, [Visit(HOPPER)])], seed=2, start=MORNING + timedelta(days=1))


@pytest.fixture(scope="module")
def both_days(egotrack, chat, next_day, tmp_path_factory):
    study = tmp_path_factory.mktemp("studies") / "study"
    egotrack("track", chat, next_day, "-o", study)
    return study


# The result


def test_a_day_becomes_a_private_study_and_stays_untouched(egotrack, day, tmp_path):
    before = contents(day)
    study = tmp_path / "Día 1 写真" / "out%03d"
    done = egotrack("track", day, "-o", study)

    assert "2 companions" in done.stdout
    assert done.stdout.endswith(f"Report: {study / 'report.html'}\n")
    assert done.stderr == ""
    assert sorted(file.name for file in study.iterdir()) == sorted([*TABLES, "report.html", "study.db"])
    assert study.stat().st_mode & 0o777 == 0o700
    assert [(person["kind"], person["photos_in_view"]) for person in rows(study, "people.csv")] == [
        ("companion", "8")
    ] * 2
    assert contents(day) == before


def test_a_person_is_recognised_on_another_day(both_days):
    assert sorted(person["recordings"] for person in rows(both_days, "people.csv")) == ["chat", "chat;next-day"]


@pytest.mark.parametrize("method", ["faces", "ebot"])
def test_the_thread_count_changes_nothing(egotrack, chat, next_day, tmp_path, method):
    studies = [tmp_path / str(threads) / "study" for threads in (1, 4)]
    for study in studies:
        egotrack("track", chat, next_day, "-o", study, "--method", method, "--threads", study.parent.name)
    assert rows(studies[0], "sightings.csv")
    assert contents(studies[0]) == contents(studies[1])


def test_damaged_photos_are_named_and_are_not_nobody(egotrack, day, tmp_path):
    cut, empty = photos(day)[2], photos(day)[5]
    whole = cut.read_bytes()
    cut.write_bytes(whole[:4000])
    empty.write_bytes(b"")
    study = tmp_path / "study"

    summary = egotrack("track", day, "-o", study, status=1).stdout
    assert cut.name in summary
    assert empty.name in summary
    [event] = rows(study, "events.csv")
    assert (event["damaged_photos"], float(event["nobody_seen_minutes"])) == ("2", 0)

    cut.write_bytes(whole)
    mended = egotrack.json("track", day, "-o", study, status=1)
    assert work(mended) == {"chat": (1, True)}
    assert [photo["file"] for photo in mended["damaged"]] == [str(empty)]


def test_the_summary_says_when_its_total_lacks_untimed_photos(egotrack, next_day, study):
    summary = egotrack("track", photos(next_day)[0], "-o", study).stdout
    assert "The time that 1 photo stands for is unknown" in summary
    assert "Recorded 4 min" in summary
    assert (study / "report.html").read_text().count("1 photo stands for") == 1


def test_videos_and_raw_files_are_told_of_unless_a_photo_stands_for_them(egotrack, day, tmp_path):
    study = tmp_path / "study"
    for file in [day / "walk.MP4", day / "lunch.dng", day / "notes.txt", photos(day)[0].with_suffix(".mov")]:
        file.touch()
    egotrack("track", day, "-o", study, status=1)
    summary = egotrack.json("track", "-o", study)
    assert [damaged["file"] for damaged in summary["damaged"]] == [str(day / "walk.MP4")]
    assert summary["notices"][0].startswith("chat also holds 1 raw")
    assert summary["notices"][0] in (study / "report.html").read_text()


def test_a_folder_whose_photos_were_all_renamed_counts_once(egotrack, day, tmp_path):
    egotrack("track", day, "-o", tmp_path / "study")
    for number, photo in enumerate(photos(day)):
        photo.rename(day / f"holiday {number}.jpg")
    assert list(work(egotrack.json("track", day, "-o", tmp_path / "study"))) == ["chat"]


def test_a_folder_of_only_damaged_photos_is_a_failure(egotrack, day, tmp_path):
    for photo in photos(day):
        photo.write_bytes(photo.read_bytes()[:2000])
    assert photos(day)[0].name in egotrack.refusal("track", day, "-o", tmp_path / "study")


def test_progress_shows_on_a_terminal(egotrack, chat, tmp_path):
    screen, terminal = pty.openpty()
    process = start(egotrack, "track", chat, "-o", tmp_path / "study", "--json", stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # Linux's way of ending a terminal's output.
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert json.loads(process.communicate()[0])["companions"] == 2
    assert re.search(rb"50% \[\d\dm:\d\ds\] left", shown)


# Running again


def test_a_second_run_does_nothing_and_writes_the_same(egotrack, chat, chat_study, study):
    assert work(egotrack.json("track", chat, f"{chat}/../chat/", "-o", study)) == {"chat": (0, False)}
    assert tables(study) == tables(chat_study)


def test_days_added_one_at_a_time_give_the_same_people(egotrack, next_day, both_days, study):
    assert work(egotrack.json("track", next_day, "-o", study)) == {"chat": (0, False), "next-day": (6, True)}
    assert tables(study) == tables(both_days)


def test_persons_keep_their_numbers_when_earlier_photos_arrive(egotrack, tmp_path):
    first, later = Event(library, 5, [Visit(COLLINS)]), Event(library, 5, [Visit(HOPPER)])
    folder, study = tmp_path / "day", tmp_path / "study"
    egotrack("track", compose(folder, [later], start=MORNING + timedelta(hours=6)), "-o", study)
    egotrack("track", compose(folder, [first]), "-o", study)
    assert [(row["person"], row["start"]) for row in rows(study, "encounters.csv")] == [
        ("1", "15:00:00"),
        ("2", "09:00:00"),
    ]


def test_only_new_photos_are_read_and_removed_ones_go(egotrack, chat, chat_study, day, tmp_path):
    study = tmp_path / "study"
    for photo in photos(day)[:5:2]:
        photo.unlink()
    (extra := day / "extra.jpg").write_bytes(photos(day)[-1].read_bytes() + b"no copy")
    assert work(egotrack.json("track", day, "-o", study)) == {"chat": (6, True)}

    extra.unlink()
    shutil.copytree(chat, day, dirs_exist_ok=True)
    summary = egotrack.json("track", day, "-o", study)
    assert work(summary) == {"chat": (3, True)} and "has lost 1 photo" in str(summary["notices"])
    assert tables(study)["events.csv"] == tables(chat_study)["events.csv"]
    boxes = [sorted((row["photo"], row["left"]) for row in rows(each, "sightings.csv")) for each in (study, chat_study)]
    assert boxes[0] == boxes[1]


def test_folders_of_the_same_name_stay_apart(egotrack, next_day, study, tmp_path):
    namesake = shutil.copytree(next_day, tmp_path / "chat")
    assert work(egotrack.json("track", namesake, "-o", study)) == {"chat": (0, False), "chat-2": (6, True)}


def test_another_card_in_the_same_place_is_another_recording(egotrack, day, next_day, tmp_path):
    egotrack("track", day, "-o", tmp_path / "study")
    shutil.rmtree(day)
    shutil.copytree(next_day, day)
    summary = egotrack.json("track", day, "-o", tmp_path / "study")
    assert work(summary) == {"chat": (0, False), "chat-2": (6, True)}
    assert "both are counted" in summary["notices"][0]


@pytest.mark.parametrize("left_over", [0, -1])
def test_a_card_with_one_old_photo_left_takes_nothing_away(egotrack, day, next_day, tmp_path, left_over):
    study = tmp_path / "study"
    egotrack("track", day, "-o", study)
    for photo in set(photos(day)) - {photos(day)[left_over]}:
        photo.unlink()
    shutil.copytree(next_day, day, dirs_exist_ok=True)
    for _ in range(2):
        assert [one["photos"] for one in egotrack.json("track", day, "-o", study)["recordings"]] == [8, 6]


def test_a_counter_that_starts_again_takes_nothing_away(egotrack, chat, next_day, tmp_path):
    (card := tmp_path / "card").mkdir()
    for source in (chat, next_day):
        for number, photo in enumerate(photos(source)[:5]):
            shutil.copy(photo, card / f"IMG_{number:04}.jpg")
        summary = egotrack.json("track", card, "-o", tmp_path / "study")
    assert work(summary) == {"card": (0, False), "card-2": (5, True)}


def test_a_corrected_clock_makes_no_second_recording(egotrack, day, tmp_path):
    study = tmp_path / "study"
    egotrack("track", day, "-o", study)
    for photo in photos(day):
        photo.write_bytes(photo.read_bytes().replace(b"2024:05:06 09", b"2024:05:06 11"))
    assert work(egotrack.json("track", day, "-o", study)) == {"chat": (8, True)}
    assert rows(study, "events.csv")[0]["start"] == "11:00:00"


def test_a_study_outlives_its_footage_and_follows_it(egotrack, day, tmp_path):
    study = tmp_path / "study"
    egotrack("track", day, "-o", study)
    before = contents(study)
    moved = day.rename(tmp_path / "archived")

    (study / "report.html").unlink()
    egotrack("track", "-o", study)
    assert contents(study)["report.html"] == before["report.html"]
    assert "data:image/jpeg" in (study / "report.html").read_text()

    assert str(day) in egotrack.refusal("track", "-o", study, "--reach", 3)
    assert work(egotrack.json("track", "-o", study)) == {"chat": (0, False)}
    assert work(egotrack.json("track", moved, "-o", study, "--reach", 3)) == {"chat": (0, True)}


def test_photos_are_never_counted_twice(egotrack, day, tmp_path):
    study = tmp_path / "study"
    assert "twice" in egotrack.refusal("track", day, day.parent, "-o", study, status=2)
    egotrack("track", day, "-o", study)
    assert "twice" in egotrack.refusal("track", day.parent, "-o", study, status=2)
    assert "twice" in egotrack.refusal("track", photos(day)[0], "-o", study, status=2)


def test_a_copy_that_was_encoded_again_is_pointed_out(egotrack, day, both_days, tmp_path):
    study = shutil.copytree(both_days, tmp_path / "study")
    assert egotrack.json("track", "-o", study)["notices"] == []
    photos(day)[0].unlink()
    for photo in photos(day):
        Image.open(photo).copy().save(photo, quality=60)
    [notice] = egotrack.json("track", day.rename(tmp_path / "backup"), "-o", study)["notices"]
    assert notice.startswith("chat and backup cover the same 4 min")
    assert notice in (study / "report.html").read_text()


def test_a_copy_of_an_undated_recording_is_skipped(egotrack, chat, tmp_path):
    for name, first in [("monday", 0), ("tuesday", 2), ("backup", 0)]:
        (tmp_path / name).mkdir()
        for photo, time_of_day in zip(photos(chat)[first:], ["120400", "120431"], strict=False):
            Image.open(photo).save(tmp_path / name / f"{time_of_day}.jpg")
    summary = egotrack.json("track", "monday", "tuesday", "backup", "-o", "study", cwd=tmp_path)
    assert list(work(summary)) == ["monday", "tuesday"]
    assert summary["notices"][0].startswith(f"Skipped as copies: 2 files in {tmp_path / 'backup'}")


# Settings and models


def test_encounter_settings_change_without_tracking_and_persist(egotrack, chat, study):
    changed = egotrack.json("track", "-o", study, "--companion-seconds", 3600, env={"EGOTRACK_MODELS": "missing"})
    assert work(changed) == {"chat": (0, False)}
    assert (changed["companions"], changed["passers_by"]) == (0, 2)
    assert egotrack.json("track", chat, "-o", study) == changed


def test_a_constant_tracks_again_without_observing(egotrack, study):
    summary = egotrack.json("track", "-o", study, "--seed-score", 1)
    assert work(summary) == {"chat": (0, True)}
    assert rows(study, "sightings.csv") == []
    assert egotrack.json("track", "-o", study)["settings"]["seed-score"] == 1


def test_numbers_are_never_used_again(egotrack, study):
    usual = egotrack.json("track", "-o", study)["settings"]["seed-score"]
    egotrack("track", "-o", study, "--seed-score", 1)
    egotrack("track", "-o", study, "--seed-score", usual)
    assert [person["person"] for person in rows(study, "people.csv")] == ["3", "4"]


def test_changing_the_method_gives_what_a_new_study_would(egotrack, chat, chat_study, study, tmp_path):
    fresh = tmp_path / "fresh"
    egotrack("track", chat, "-o", fresh, "--method", "ebot")
    assert work(egotrack.json("track", "-o", study, "--method", "EBOT")) == {"chat": (0, True)}
    assert tables(study) == tables(fresh)

    # eBoT alone embeds no faces.
    assert work(egotrack.json("track", "-o", fresh, "--method", "faces")) == {"chat": (8, True)}
    assert tables(fresh) == tables(chat_study)


def test_a_study_keeps_its_models_until_others_are_named(egotrack, shared, next_day, study, tmp_path):
    models = shutil.copytree(shared / "models", tmp_path / "models")
    kept = egotrack.json("track", next_day, "-o", study, env={"EGOTRACK_MODELS": str(models)})
    assert kept["models"] == "bundled"
    before = {row["recordings"]: row["person"] for row in rows(study, "people.csv")}

    again = egotrack.json("track", "-o", study, "--models", models)
    assert work(again) == {"chat": (8, True), "next-day": (6, True)}
    assert {row["recordings"]: row["person"] for row in rows(study, "people.csv")} == before

    moved = models.rename(tmp_path / "moved")
    assert work(egotrack.json("track", "-o", study, "--models", moved)) == {"chat": (0, False), "next-day": (0, False)}

    for network in moved.glob("*.onnx"):
        network.unlink()
        network.write_text("not a network")
    egotrack.refusal("track", "-o", study, "--models", moved)
    assert "--models" in egotrack.refusal("track", "-o", study, "--reach", 3)
    assert work(egotrack.json("track", "-o", study)) == {"chat": (0, False), "next-day": (0, False)}


def test_the_summary_says_when_the_bundled_models_stood_in(egotrack, chat, tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as refuser:
        threading.Thread(target=refuser.serve_forever).start()
        mirror = {"EGOTRACK_MODEL_MIRROR": f"http://127.0.0.1:{refuser.server_port}", "no_proxy": "*"}
        try:
            first = egotrack.json("track", chat, "-o", tmp_path, env={"EGOTRACK_MODELS": ""} | mirror)
        finally:
            refuser.shutdown()
    [notice] = first["notices"]
    assert "bundled" in notice
    assert notice in egotrack("track", "-o", tmp_path).stdout


def test_given_detections_are_the_seeds_and_the_trace_shows_them(egotrack, chat, chat_study, study, tmp_path):
    truth = [line.split(",") for line in (chat / "gt.txt").read_text().splitlines()]
    given = [row for row in truth if int(row[1]) == HOPPER.number]
    detections = tmp_path / "det.txt"
    detections.write_text("".join(f"{row[0]},-1,{','.join(row[2:6])},-1\n" for row in given))

    egotrack("track", chat, "-o", study, "--detections", detections, "--trace", tmp_path / "trace")
    assert [float(row["left"]) + 1 for row in rows(study, "sightings.csv")] == pytest.approx(
        [float(row[2]) for row in given]
    )
    [event] = json.loads((tmp_path / "trace" / "chat.json").read_text())["events"]
    assert [bag["tracklets"] for bag in event["bags"]] == [list(range(8))]

    egotrack("track", "-o", study, "--trace", tmp_path / "one.json")
    assert (tmp_path / "one.json").read_text() == (tmp_path / "trace" / "chat.json").read_text()

    egotrack("track", chat, "-o", study)
    assert len(rows(study, "sightings.csv")) == len(rows(chat_study, "sightings.csv"))

    detections.write_text("9,-1,10,10,50,50,1\n")
    assert "line 1" in egotrack.refusal("track", chat, "-o", study, "--detections", detections)


# Interruptions


def kill_once_something_is_saved(egotrack, study, *folders):
    process = start(egotrack, "track", *folders, "-o", study, "--threads", 1)
    saved = 0
    while not saved and process.poll() is None:
        time.sleep(0.02)
        # The command holds the lock, so this looks without one, and may catch a page half written.
        address = f"{(study / 'study.db').as_uri()}?immutable=1"
        with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            [(saved,)] = database.execute("SELECT count(*) FROM observations")
        saved = saved and not (study / "study.db-journal").read_bytes()[:1].strip(b"\0")  # The commit is over.
    process.kill()
    process.communicate()
    assert process.returncode == -signal.SIGKILL


def test_a_killed_run_resumes_where_it_was(egotrack, chat, next_day, both_days, tmp_path):
    study = tmp_path / "study"
    kill_once_something_is_saved(egotrack, study, chat, next_day)
    assert work(egotrack.json("track", "-o", study)) == {"chat": (0, True), "next-day": (6, True)}
    assert tables(study) == tables(both_days)


def test_an_unfinished_recording_without_its_photos_blocks_nothing(egotrack, chat, chat_study, next_day, tmp_path):
    study, card = tmp_path / "study", shutil.copytree(next_day, tmp_path / "card")
    kill_once_something_is_saved(egotrack, study, chat, card)
    shutil.rmtree(card)
    assert "card is left out" in egotrack("track", "-o", study).stdout
    assert tables(study) == tables(chat_study)


def test_kills_at_any_moment_change_no_result(egotrack, chat, next_day, both_days, tmp_path):
    study, dice, wait_s = tmp_path / "study", random.Random(1), 0.02
    while True:
        process = start(egotrack, "track", chat, next_day, "-o", study)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(wait_s)
        process.kill()
        complaint = process.communicate()[1]
        if process.returncode != -signal.SIGKILL:
            break
        wait_s *= dice.uniform(1.1, 1.6)
    assert (process.returncode, complaint) == (0, "")
    assert sorted(contents(study)) == sorted(contents(both_days))
    assert tables(study) == tables(both_days)


def test_a_full_disk_loses_nothing(egotrack, next_day, both_days, study):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, ((study / "study.db").stat().st_size,) * 2)

    process = start(egotrack, "track", next_day, "-o", study, preexec_fn=fill_disk)
    [complaint] = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert "study.db" in complaint
    egotrack("track", next_day, "-o", study)
    assert tables(study) == tables(both_days)


def test_two_commands_at_once_never_corrupt_the_study(egotrack, chat, next_day, tmp_path):
    study = tmp_path / "study"
    for process in [start(egotrack, "track", folder, "-o", study) for folder in (chat, next_day)]:
        complaint = process.communicate()[1]
        assert process.returncode == 0 or "in use" in complaint, complaint
    egotrack("track", chat, next_day, "-o", study)
    assert sql(study, "PRAGMA integrity_check") == [("ok",)]
    assert sorted(person["photos_in_view"] for person in rows(study, "people.csv")) == ["14", "8"]


def test_a_study_in_use_is_left_alone(egotrack, study):
    with contextlib.closing(sqlite3.connect(study / "study.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "in use" in egotrack.refusal("track", "-o", study)


# Refusals


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--method", "best"], "--method"),
        (["--threads", "0"], "--threads"),
        (["--threads", "1,5"], "--threads"),
        (["--reach", "2.5"], "reach"),
        (["--max-gap", "-1"], "max-gap"),
        (["--max-gap", "nan"], "max-gap"),
        (["--max-gap", ""], "max-gap"),
        (["--max-gap", "1,5"], "max-gap"),
        ([""], "empty"),
        (["--adwin-delta", "1"], "adwin-delta"),
        (["--fast"], "--fast"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_written(egotrack, chat, tmp_path, arguments, named):
    assert named in egotrack.refusal("track", chat, "-o", tmp_path / "study", *arguments, status=2)
    assert not (tmp_path / "study").exists()


def test_a_folders_photos_are_not_taken_one_by_one(egotrack, chat, tmp_path):
    assert f"{chat} would be" in egotrack.refusal("track", *photos(chat), "-o", tmp_path / "study", status=2)
    assert not (tmp_path / "study").exists()


def test_missing_things_are_refused_before_anything_is_written(egotrack, chat, tmp_path):
    study = tmp_path / "study"
    assert "--output" in egotrack.refusal("track", chat, status=2)
    assert "no study" in egotrack.refusal("track", "-o", study, status=2)
    assert "tuesday" in egotrack.refusal("track", tmp_path / "tuesday", "-o", study)
    assert "det.txt" in egotrack.refusal("track", chat, "-o", study, "--detections", tmp_path / "det.txt")
    no_gpu = {"CUDA_VISIBLE_DEVICES": ""}
    assert "cpu" in egotrack.refusal("track", chat, "-o", study, "--device", "cuda", env=no_gpu).lower()
    assert not study.exists()


def test_other_files_and_the_input_are_never_written_to(egotrack, day, tmp_path):
    theirs, link = tmp_path / "thesis", tmp_path / "link"
    theirs.mkdir()
    (theirs / "people.csv").write_text("mine")
    link.symlink_to(day)
    before = contents(theirs), contents(day), theirs.stat().st_mode

    assert "other files" in egotrack.refusal("track", day, "-o", theirs, status=2)
    assert "is a file" in egotrack.refusal("track", day, "-o", theirs / "people.csv", status=2)
    assert "inside" in egotrack.refusal("track", day, "-o", link / "study", status=2)
    assert "inside" in egotrack.refusal("track", ".", "-o", "study", cwd=day, status=2)
    assert "inside" in egotrack.refusal("track", day, "-o", tmp_path / "study", "--trace", day, status=2)
    assert (contents(theirs), contents(day), theirs.stat().st_mode) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda study: sql(study, "PRAGMA user_version = 99"), "newer egotrack"),
        (lambda study: sql(study, "PRAGMA application_id = 0"), "not an egotrack study"),
        (lambda study: (study / "study.db").write_text("Dear diary, " * 100), "not an egotrack study"),
        (lambda study: os.truncate(study / "study.db", 20000), "backup"),
    ],
)
def test_a_newer_foreign_or_damaged_database_is_refused_and_kept(egotrack, chat, study, change, message):
    change(study)
    before = contents(study)
    assert message in egotrack.refusal("track", chat, "-o", study)
    assert contents(study) == before


def test_version_and_help(egotrack):
    assert re.fullmatch(r"egotrack \d+\.\d+\.\d+\n", egotrack("--version").stdout)
    assert "track" in egotrack(status=2).stderr
    assert "--occlusion-level" in egotrack("track", "--help").stdout
